#pragma once

#include <string>

#include "core/time_zone.hpp"

namespace weir::sinks {

/// Lowers one field of the local time to a multiple of `step`, and zeroes the smaller fields.
struct Rounding {
  Millis step{1};
  Millis cycle{1'000};  ///< Where the count of steps starts again: the next larger field.
};

/// An event's time as a path shows it.
class PathTime {
 public:
  PathTime(Instant time, const TimeZone& zone, Rounding rounding);

  [[nodiscard]] static bool is_escape(char letter);

  /// Appends what % and `letter` stand for.
  void append(std::string& out, char letter) const;

  /// A span around the time throughout which that escape gives the same text.
  [[nodiscard]] std::pair<Instant, Instant> span_of(char letter) const;

 private:
  Instant exact_;
  TimeZone::Offset offset_;
  Rounding rounding_;
  LocalTime local_;                    ///< Rounded.
  std::chrono::seconds shown_offset_;  ///< At the rounded time, which may precede a clock change.
};

}  // namespace weir::sinks
