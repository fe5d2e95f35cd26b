#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace weir::catalog {

enum class Format : std::uint8_t { table, tsv, csv, json };

/// Decimal text that is shown as a number.
struct Number {
  std::string digits;
};

/// std::monostate is NULL.
using Cell = std::variant<std::monostate, bool, Number, std::string>;

struct Rows {
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> cells;

  /// Text stays text: it cannot command a terminal, break a row, or become a formula.
  [[nodiscard]] std::string render(Format format) const;
};

}  // namespace weir::catalog
