#include "tools/catalog/tables/separators.hpp"

#include <bit>

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tools/catalog/tables/separators.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weir::catalog::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t block_size = 64;

std::size_t find(std::string_view text, char delimiter, std::uint32_t* offsets,
                 std::uint32_t* line_ends) {
  const hn::CappedTag<std::uint8_t, block_size> tag;
  const auto delimiters = hn::Set(tag, static_cast<std::uint8_t>(delimiter));
  const auto line_feeds = hn::Set(tag, '\n');
  const auto carriage_returns = hn::Set(tag, '\r');
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());

  std::uint32_t found = 0;
  std::size_t lines = 0;
  for (std::uint32_t base = 0; base < text.size(); base += block_size) {
    std::uint64_t ends = 0;
    std::uint64_t all = 0;
    for (std::size_t lane = 0; lane < block_size; lane += hn::Lanes(tag)) {
      const auto block = hn::LoadU(tag, bytes + base + lane);
      const auto is_end = hn::Or(hn::Eq(block, line_feeds), hn::Eq(block, carriage_returns));
      ends |= hn::BitsFromMask(tag, is_end) << lane;
      all |= hn::BitsFromMask(tag, hn::Or(is_end, hn::Eq(block, delimiters))) << lane;
    }
    if (const std::size_t left = text.size() - base; left < block_size) {
      all &= (std::uint64_t{1} << left) - 1;
      ends &= all;
    }

    // Writing a few entries whether or not they exist is cheaper than a branch that cannot be
    // predicted. What lies past the count is overwritten next time.
    do {
      line_ends[lines] = found + std::popcount(all & (ends - 1) & ~ends);
      lines += ends != 0 ? 1 : 0;
      ends &= ends - 1;
    } while (ends != 0);
    std::uint32_t* next = offsets + found;
    found += std::popcount(all);
    do {
      HWY_UNROLL(4)
      for (int i = 0; i < 4; ++i) {
        *next++ = base + std::countr_zero(all);
        all &= all - 1;
      }
    } while (all != 0);
  }
  return lines;
}

}  // namespace
}  // namespace weir::catalog::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weir::catalog {

HWY_EXPORT(find);

std::size_t find_separators(std::string_view text, char delimiter, std::uint32_t* offsets,
                            std::uint32_t* line_ends) {
  return HWY_DYNAMIC_DISPATCH(find)(text, delimiter, offsets, line_ends);
}

}  // namespace weir::catalog
#endif
