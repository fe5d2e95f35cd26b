#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string_view>

#include <fmt/format.h>

/// Messages for the operator, on stderr. Pass foreign text through `printable` first.
namespace weir::log {

enum class Level : std::uint8_t { info, warning, error };

/// A service's lines carry the time; a command's do not.
enum class Style : std::uint8_t { service, command };

void configure(Style style, Level least = Level::info);
void write(Level level, std::string_view message);

/// Sends messages to `listener` instead of stderr, until it is called with none.
void redirect(std::function<void(std::string_view)> listener);

template <typename... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::info, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void warning(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::warning, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void error(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::error, fmt::format(format, std::forward<Args>(args)...));
}

/// Keeps a message that others can provoke to one line every ten seconds. Thread-safe.
class Throttle {
 public:
  [[nodiscard]] bool allows();

 private:
  std::atomic<std::int64_t> quiet_until_ms_ = 0;
};

}  // namespace weir::log
