#pragma once

#include <chrono>

namespace weir {

using Millis = std::chrono::milliseconds;
using Instant = std::chrono::sys_time<Millis>;

/// The source of time, replaceable in tests. Safe to call from any thread.
class Clock {
 public:
  virtual ~Clock() = default;

  /// Calendar time. It may step in either direction.
  [[nodiscard]] virtual Instant now() const = 0;

  /// Time since an arbitrary moment, for intervals. It never steps.
  [[nodiscard]] virtual Millis uptime() const = 0;
};

[[nodiscard]] const Clock& system_clock();

}  // namespace weir
