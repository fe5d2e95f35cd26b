#pragma once

#include <cstdlib>

namespace weir::test {

/// How much to do: `usual` under ./dev test, `thorough` under ./dev faults, and a tenth of `usual`
/// under ./dev sanitize, where everything is slower.
inline int rounds(int usual, int thorough) {
  if (std::getenv("WEIR_THOROUGH") != nullptr) return thorough;
  return std::getenv("WEIR_SANITIZED") != nullptr ? (usual + 9) / 10 : usual;
}

}  // namespace weir::test
