#pragma once

#include "core/batch.hpp"

namespace weir {

/// Edits or drops events on their way from a source to its channels. It never adds any.
class Interceptor {
 public:
  virtual ~Interceptor() = default;

  /// Does any set-up that needs the network or the disk. Called once, before `intercept`.
  virtual void start() {}

  /// May be called from several threads at once.
  virtual void intercept(Batch& batch) const = 0;
};

}  // namespace weir
