#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace weir {

/// A calendar day. When it begins and ends depends on a TimeZone.
using Day = std::chrono::local_days;

/// Reads exactly the form 2027-01-02.
[[nodiscard]] std::optional<Day> parse_day(std::string_view text);
[[nodiscard]] std::string format_day(Day day);

}  // namespace weir
