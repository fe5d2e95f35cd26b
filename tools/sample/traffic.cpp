#include "tools/sample/traffic.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include <fmt/compile.h>

namespace weir::sample {
namespace {

constexpr auto browsers = std::to_array<std::string_view>({
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/141.0.0.0 Safari/537.36",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like "
    "Gecko) Version/18.6 Mobile/15E148 Safari/604.1",
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/141.0.0.0 "
    "Mobile Safari/537.36",
    "Mozilla/5.0 (X11; Linux x86_64; rv:143.0) Gecko/20100101 Firefox/143.0",
});
constexpr auto screens =
    std::to_array<std::string_view>({"1920x1080", "390x844", "412x915", "2560x1440"});
constexpr auto referrers = std::to_array<std::string_view>(
    {"", "", "https://search.example/?q=shop&page=2", "https://news.example/story/1742"});
constexpr auto subjects =
    std::to_array<std::string_view>({"图书", "Laptops", "家电", "Shoes & bags"});

constexpr std::uint32_t millis_per_day = 86'400'000;
constexpr unsigned page_count = 5'000;

struct Hit {
  std::uint32_t time;
  std::uint32_t visit;
  std::uint16_t number;
  std::uint16_t page;
  std::uint16_t previous_page;
};

/// A one-to-one scramble, so that distinct numbers give distinct ids that look random.
std::uint64_t scramble(std::uint64_t number) {
  number = (number + 1) * 0x9E3779B97F4A7C15;
  number = (number ^ (number >> 31)) * 0xD6E8FEB86659FD93;
  return number ^ (number >> 32);
}

std::vector<Hit> schedule_hits(std::uint64_t hits, std::uint32_t visits, std::mt19937_64& random) {
  // Two visits in five bounce; the other hits fall at random on the rest.
  std::vector<std::uint16_t> lengths(visits, 1);
  const std::uint32_t longer_visits = visits - (visits / 5 * 2);
  for (std::uint64_t hit = visits; hit < hits; ++hit) ++lengths[random() % longer_visits];
  std::ranges::shuffle(lengths, random);

  std::vector<Hit> schedule;
  schedule.reserve(hits);
  for (std::uint32_t visit = 0; visit < visits; ++visit) {
    // The mean of two draws makes midday busiest.
    auto time =
        static_cast<std::uint32_t>(((random() % millis_per_day) + (random() % millis_per_day)) / 2);
    std::uint16_t page = 0;
    for (std::uint16_t number = 0; number < lengths[visit]; ++number) {
      const std::uint16_t previous = page;
      page =
          static_cast<std::uint16_t>(random() % (1 + (random() % (1 + (random() % page_count)))));
      if (number > 0 && random() % 5 == 0) page = previous;
      schedule.push_back({std::min(time, millis_per_day - 1), visit, number, page, previous});
      time += static_cast<std::uint32_t>(2'000 + (random() % 120'000));
    }
  }
  std::ranges::stable_sort(schedule, {}, &Hit::time);
  return schedule;
}

}  // namespace

void generate_day(Day day, std::uint64_t hits, const std::function<void(std::string_view)>& emit) {
  const std::uint64_t day_number = day.time_since_epoch().count();
  std::mt19937_64 random(day_number);
  const auto visits = static_cast<std::uint32_t>((hits + 3) / 4);
  const std::uint64_t visitors = visits - (visits / 5);
  std::string line;
  for (const Hit& hit : schedule_hits(hits, visits, random)) {
    const std::uint64_t rank = hit.visit % visitors;
    // Each regular has a slot in one of three groups, and a slot's group changes by the day.
    const std::uint64_t group =
        rank % 2 == 0 ? scramble((day_number << 32) + rank) % 3 : day_number;
    const std::uint64_t visitor = scramble((group << 32) + rank);
    const std::uint64_t address = scramble(visitor);
    const std::size_t device = visitor % browsers.size();
    const std::uint64_t visit_id =
        ((day_number * visits) + hit.visit) * 2'654'435'761 % 10'000'000'000;

    line.clear();
    const auto out = std::back_inserter(line);
    fmt::format_to(out,
                   FMT_COMPILE("https://shop.example/item/{0}.html|{0}.html|{1} "
                               "{0}|UTF-8|{2}|24-bit|zh-cn|0|1||0.{3:016}|"),
                   hit.page, subjects.at(hit.page % subjects.size()), screens.at(device),
                   random() % 10'000'000'000'000'000);
    if (hit.number == 0) {
      line += referrers.at(hit.visit % referrers.size());
    } else {
      fmt::format_to(out, FMT_COMPILE("https://shop.example/item/{}.html"), hit.previous_page);
    }
    fmt::format_to(out, FMT_COMPILE("|{}|{:020}|{:010}_{}_{}|10.{}.{}.{}"), browsers.at(device),
                   visitor, visit_id, hit.number, (day_number * millis_per_day) + hit.time,
                   address % 256, (address >> 8) % 256, (address >> 16) % 256);
    emit(line);
  }
}

}  // namespace weir::sample
