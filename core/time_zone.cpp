#include "core/time_zone.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace weir {
namespace {

namespace chrono = std::chrono;

constexpr auto java_short_ids = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"ACT", "Australia/Darwin"},
    {"AET", "Australia/Sydney"},
    {"AGT", "America/Argentina/Buenos_Aires"},
    {"ART", "Africa/Cairo"},
    {"AST", "America/Anchorage"},
    {"BET", "America/Sao_Paulo"},
    {"BST", "Asia/Dhaka"},
    {"CAT", "Africa/Harare"},
    {"CNT", "America/St_Johns"},
    {"CST", "America/Chicago"},
    {"CTT", "Asia/Shanghai"},
    {"EAT", "Africa/Addis_Ababa"},
    {"ECT", "Europe/Paris"},
    {"IET", "America/Indiana/Indianapolis"},
    {"IST", "Asia/Kolkata"},
    {"JST", "Asia/Tokyo"},
    {"MIT", "Pacific/Apia"},
    {"NET", "Asia/Yerevan"},
    {"NST", "Pacific/Auckland"},
    {"PLT", "Asia/Karachi"},
    {"PNT", "America/Phoenix"},
    {"PRT", "America/Puerto_Rico"},
    {"PST", "America/Los_Angeles"},
    {"SST", "Pacific/Guadalcanal"},
    {"VST", "Asia/Ho_Chi_Minh"},
});

/// Reads 8, +8, -08:00 or +0530.
std::optional<chrono::minutes> parse_offset(std::string_view text) {
  const bool negative = consume_prefix(text, "-");
  if (!negative) consume_prefix(text, "+");
  auto [hour_text, minute_text] = split_once(text, ':');
  if (!text.contains(':') && text.size() > 2) {
    hour_text = text.substr(0, text.size() - 2);
    minute_text = text.substr(text.size() - 2);
  }
  const auto hours = parse_integer<unsigned>(hour_text);
  const auto minutes = parse_integer<unsigned>(minute_text.empty() ? "0" : minute_text);
  if (!hours || !minutes || *hours > 23 || *minutes > 59) return std::nullopt;
  const chrono::minutes size((*hours * 60) + *minutes);
  return negative ? -size : size;
}

const chrono::time_zone* find_rules(std::string_view id) {
  for (const auto& [short_id, full_id] : java_short_ids) {
    if (id == short_id) id = full_id;
  }
  try {
    return chrono::locate_zone(id);
  } catch (const std::runtime_error&) {
    return nullptr;
  }
}

std::string advice_for(std::string_view id) {
  std::vector<std::string_view> names;
  for (const auto& zone : chrono::get_tzdb().zones) names.push_back(zone.name());
  if (const auto nearest = closest_match(id, names)) {
    return fmt::format("did you mean '{}'?", *nearest);
  }
  return "use a name such as Asia/Shanghai or Europe/Berlin, or an offset such as GMT+8";
}

}  // namespace

TimeZone TimeZone::named(std::string_view id) {
  TimeZone zone;
  zone.name_ = id;
  if (id == "UTC" || id == "GMT") return zone;
  if (id.starts_with("GMT+") || id.starts_with("GMT-")) {
    if (const auto offset = parse_offset(id.substr(3))) {
      zone.fixed_offset_ = *offset;
      return zone;
    }
  }
  zone.rules_ = find_rules(id);
  if (zone.rules_ == nullptr) {
    throw UsageError(fmt::format("'{}' is not a time zone", printable(id)), advice_for(id));
  }
  return zone;
}

TimeZone TimeZone::of_process() {
  const char* variable = std::getenv("TZ");
  std::string_view id = variable == nullptr ? "/etc/localtime" : variable;
  consume_prefix(id, ":");
  if (id.empty()) return {};
  if (id == "/etc/localtime") return named(chrono::current_zone()->name());
  if (const auto folder = id.find("zoneinfo/"); folder != std::string_view::npos) {
    id.remove_prefix(folder + std::string_view("zoneinfo/").size());
  }
  // The POSIX form, such as CST-8, counts hours west of Greenwich.
  const auto digits = id.find_first_of("+-0123456789");
  if (digits != std::string_view::npos && !id.contains('/')) {
    if (const auto west = parse_offset(id.substr(digits))) {
      const auto minutes = std::abs(west->count());
      return named(fmt::format("GMT{}{:02}:{:02}", west->count() > 0 ? '-' : '+', minutes / 60,
                               minutes % 60));
    }
  }
  try {
    return named(id);
  } catch (const Error& error) {
    throw UsageError("in the variable TZ, " + error.cause(), error.fix());
  }
}

TimeZone::Offset TimeZone::offset_at(Instant time) const {
  if (rules_ == nullptr) return {fixed_offset_, Instant::min(), Instant::max()};
  const chrono::sys_info info = rules_->get_info(time);
  return {info.offset, info.begin, info.end};
}

LocalTime TimeZone::to_local(Instant time) const {
  return LocalTime(time.time_since_epoch() + offset_at(time).value);
}

Instant TimeZone::to_instant(LocalTime time) const {
  if (rules_ == nullptr) return Instant(time.time_since_epoch() - fixed_offset_);
  return rules_->to_sys(time, chrono::choose::earliest);
}

Day TimeZone::day_of(Instant time) const { return chrono::floor<chrono::days>(to_local(time)); }

std::string TimeZone::format(Instant time) const {
  const Day day = day_of(time);
  const chrono::hh_mm_ss clock(to_local(time) - day);
  return fmt::format("{} {:02}:{:02}:{:02}", format_day(day), clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count());
}

bool TimeZone::agrees_with(const TimeZone& other, Instant time) const {
  for (Instant at = time - chrono::days(366); at < time + chrono::days(366);) {
    const Offset mine = offset_at(at);
    const Offset theirs = other.offset_at(at);
    if (mine.value != theirs.value) return false;
    at = std::max(std::min(mine.end, theirs.end), at + chrono::hours(1));
  }
  return true;
}

}  // namespace weir
