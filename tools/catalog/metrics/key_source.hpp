#pragma once

#include <functional>
#include <span>

#include "tools/catalog/metrics/key.hpp"

namespace weir::catalog {

/// The partitions from `first` up to `end`.
struct PartitionRange {
  std::size_t first;
  std::size_t end;
};

using KeyVisitor = std::function<void(std::span<const Key>)>;

/// One day's visitors and addresses, perhaps with repeats. Thread-safe.
class KeySource {
 public:
  virtual ~KeySource() = default;

  /// Roughly how many keys there are of each kind, repeats included.
  [[nodiscard]] virtual std::uint64_t size() const = 0;

  virtual void read(KeyKind kind, PartitionRange range, const KeyVisitor& visit) const = 0;
};

}  // namespace weir::catalog
