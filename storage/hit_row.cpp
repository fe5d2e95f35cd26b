#include "storage/hit_row.hpp"

#include <utility>

#include "core/bytes.hpp"
#include "core/text.hpp"

namespace weir::storage::hit_row {
namespace {

bool is_plain(char byte) { return byte >= ' ' && byte < '\x7F' && byte != delimiter; }

/// `is_plain` for eight bytes at once. Each term sets some byte's top bit if any byte offends.
bool are_plain(std::uint64_t word) {
  constexpr std::uint64_t each = 0x0101010101010101;
  const std::uint64_t too_high = word | (word + each);
  const std::uint64_t too_low = word - (each * ' ');
  const std::uint64_t delimits = (word ^ (each * delimiter)) - each;
  return ((too_high | too_low | delimits) & (each * 0x80)) == 0;
}

}  // namespace

void append_field(std::string& line, std::string_view value) {
  if (value == null_text) {
    line += "%5CN";
    return;
  }
  std::size_t good = 0;
  while (good < value.size()) {
    if (value.size() - good >= 8 && are_plain(bytes::load<std::uint64_t>(&value[good]))) {
      good += 8;
    } else if (is_plain(value[good])) {
      ++good;
    } else if (const std::size_t length = utf8_length(value.substr(good)); length > 1) {
      good += length;
    } else {
      line += value.substr(0, good);
      append_percent_escape(line, value[good]);
      value.remove_prefix(std::exchange(good, 0) + 1);
    }
  }
  line += value;
}

}  // namespace weir::storage::hit_row
