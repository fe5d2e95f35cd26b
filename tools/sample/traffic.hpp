#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "core/day.hpp"

/// Made-up traffic for the demo, the benchmark and the tests.
namespace weir::sample {

/// Calls `emit` with each line of one day, in order of time, without its line end. There are
/// four hits to a visit and five visits to four visitors. Half of the visitors come from a pool
/// of regulars, and the rest are new. The same arguments give the same lines.
void generate_day(Day day, std::uint64_t hits, const std::function<void(std::string_view)>& emit);

}  // namespace weir::sample
