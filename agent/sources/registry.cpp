#include "agent/sources/registry.hpp"

#include <array>

namespace weir::sources {

std::span<const Type> registry() {
  static constexpr auto types = std::to_array<Type>({
      {{"beacon", ""}, make_beacon},
  });
  return types;
}

}  // namespace weir::sources
