#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "storage/hit_row.hpp"

namespace weir::beacon {

/// What a page sent for each column but `cip`, still percent-encoded. It views the query.
using Parameters = std::array<std::optional<std::string_view>, storage::hit_row::column_count - 1>;

/// Splits a hit's query. Properly escaped parameters may come in any order. Old pages leave & and
/// = raw inside values, and are read by the fixed order of their parameters instead.
[[nodiscard]] Parameters split_query(std::string_view query);

}  // namespace weir::beacon
