#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace weir::catalog {

/// How far past the ends of its text and arrays `find_separators` may read and write.
inline constexpr std::size_t separator_padding = 64;

/// Writes the offset of every delimiter, CR and LF in `text` to `offsets`, and for each CR and LF
/// its index in `offsets` to `line_ends`. Returns how many of those there are. It uses the widest
/// vector instructions that the processor has.
std::size_t find_separators(std::string_view text, char delimiter, std::uint32_t* offsets,
                            std::uint32_t* line_ends);

}  // namespace weir::catalog
