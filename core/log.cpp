#include "core/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/callback_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "core/clock.hpp"

namespace weir::log {
namespace {

const spdlog::sink_ptr& standard_error() {
  static const spdlog::sink_ptr sink = std::make_shared<spdlog::sinks::stderr_sink_mt>();
  return sink;
}

spdlog::logger& logger() {
  static spdlog::logger instance("weir", standard_error());
  return instance;
}

spdlog::level::level_enum to_spdlog(Level level) {
  if (level == Level::info) return spdlog::level::info;
  return level == Level::warning ? spdlog::level::warn : spdlog::level::err;
}

}  // namespace

void configure(Style style, Level least) {
  logger().set_pattern(style == Style::service ? "%Y-%m-%d %H:%M:%S.%e %v" : "%v");
  logger().set_level(to_spdlog(least));
}

void write(Level level, std::string_view message) {
  std::string_view label;
  if (level != Level::info) label = level == Level::warning ? "warning: " : "error: ";
  logger().log(to_spdlog(level), "{}{}", label, message);
}

void redirect(std::function<void(std::string_view)> listener) {
  spdlog::sink_ptr& sink = logger().sinks().front();
  if (!listener) {
    sink = standard_error();
    return;
  }
  sink = std::make_shared<spdlog::sinks::callback_sink_mt>(
      [listener = std::move(listener)](const spdlog::details::log_msg& message) {
        listener({message.payload.data(), message.payload.size()});
      });
}

bool Throttle::allows() {
  constexpr Millis quiet_time = std::chrono::seconds(10);
  const Millis now = system_clock().uptime();
  std::int64_t until = quiet_until_ms_.load(std::memory_order_relaxed);
  return now.count() >= until &&
         quiet_until_ms_.compare_exchange_strong(until, (now + quiet_time).count());
}

}  // namespace weir::log
