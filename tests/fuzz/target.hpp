#pragma once

#include <stdexcept>
#include <string_view>

namespace weir::fuzz {

/// Each target defines this. It may throw only to report a fault.
void run(std::string_view input);

inline void expect(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

}  // namespace weir::fuzz
