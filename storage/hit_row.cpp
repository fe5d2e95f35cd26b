#include "storage/hit_row.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace weir::storage::hit_row {

void append_field(std::string& line, std::string_view value) {
  if (value == null_text) {
    line += "%5CN";
    return;
  }
  std::size_t good = 0;
  while (good < value.size()) {
    if (is_plain(value[good])) {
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
