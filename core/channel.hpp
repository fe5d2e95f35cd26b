#pragma once

#include <functional>

#include "core/batch.hpp"

namespace weir {

/// Receives true once a batch would survive a power cut, or false if it could not be stored.
/// It is called exactly once, on any thread, and must not block.
using OnStored = std::move_only_function<void(bool stored)>;

/// Where a source puts its events.
class Channel {
 public:
  virtual ~Channel() = default;

  /// Stores the whole batch or none of it, without blocking. The batch may be edited, and is the
  /// caller's again on return. May be called from several threads at once.
  virtual void put(Batch& batch, OnStored on_stored) = 0;
};

}  // namespace weir
