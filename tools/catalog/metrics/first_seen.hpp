#pragma once

#include <span>

#include "tools/catalog/metrics/key_file.hpp"

namespace weir::catalog {

struct KeyCounts {
  std::uint64_t visitors = 0;
  std::uint64_t new_visitors = 0;
  std::uint64_t new_addresses = 0;
};

/// Writes a day's distinct keys to `out`, parted into those that no earlier day has and the rest.
/// Of the earlier days it reads only the keys that were fresh then.
[[nodiscard]] KeyCounts index_keys(const KeySource& day, std::span<const KeyFile> earlier,
                                   KeyFileWriter& out, unsigned threads);

}  // namespace weir::catalog
