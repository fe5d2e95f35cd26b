#pragma once

#include <string>
#include <string_view>

#include "core/clock.hpp"
#include "core/day.hpp"

namespace weir {

using LocalTime = std::chrono::local_time<Millis>;

/// A zone of the time-zone database, or a fixed offset. The default is UTC.
class TimeZone {
 public:
  /// The distance from UTC, and the span of time throughout which it holds.
  struct Offset {
    std::chrono::seconds value;
    Instant begin;
    Instant end;
  };

  /// Takes a Java zone ID, such as Asia/Shanghai, GMT+8 or CTT. Throws UsageError if unknown.
  [[nodiscard]] static TimeZone named(std::string_view id);

  /// The zone in TZ, or else the machine's.
  [[nodiscard]] static TimeZone of_process();

  /// An ID that `named` accepts.
  [[nodiscard]] const std::string& name() const { return name_; }

  [[nodiscard]] Offset offset_at(Instant time) const;
  [[nodiscard]] LocalTime to_local(Instant time) const;

  /// A local time that occurs twice gives the first; one that is skipped gives the jump.
  [[nodiscard]] Instant to_instant(LocalTime time) const;

  [[nodiscard]] Day day_of(Instant time) const;
  [[nodiscard]] Instant start_of(Day day) const { return to_instant(day); }
  [[nodiscard]] Instant end_of(Day day) const { return to_instant(day + std::chrono::days(1)); }

  /// Local time, as in "2027-01-02 15:04:05".
  [[nodiscard]] std::string format(Instant time) const;

  /// Whether both show the same time for a year either side of `time`, whatever their names.
  [[nodiscard]] bool agrees_with(const TimeZone& other, Instant time) const;

 private:
  std::string name_ = "UTC";
  const std::chrono::time_zone* rules_ = nullptr;
  std::chrono::seconds fixed_offset_{0};
};

}  // namespace weir
