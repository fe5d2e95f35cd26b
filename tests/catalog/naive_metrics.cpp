#include "tests/catalog/naive_metrics.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include <fmt/format.h>

namespace weir::test {
namespace {

std::vector<std::string> cut(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (separators.contains(letter)) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  return parts;
}

bool missing(const std::string& id) { return id.empty() || id == "\\N"; }

/// Long division, as on paper.
std::string rounded(std::uint64_t sum, std::uint64_t count, int decimals) {
  if (count == 0) return "NULL";
  std::uint64_t digits = sum / count;
  std::uint64_t remainder = sum % count;
  for (int i = 0; i < decimals; ++i) {
    digits = (digits * 10) + (remainder * 10 / count);
    remainder = remainder * 10 % count;
  }
  std::string text = fmt::format("{:0{}}", digits + (2 * remainder >= count ? 1 : 0), decimals + 1);
  text.insert(text.size() - decimals, ".");
  return text.substr(0, std::max(text.find('.') + 2, text.find_last_not_of('0') + 1));
}

struct Group {
  std::uint64_t hits = 0;
  std::set<std::string> pages;
  std::set<std::uint64_t> times;

  void add(const std::string& page) {
    ++hits;
    if (page != "\\N") pages.insert(page);
  }
};

struct Lines {
  std::uint64_t total = 0;
  std::uint64_t repaired = 0;
  std::uint64_t incomplete = 0;
  std::map<std::string, Group> visits;
  std::map<std::string, Group> visitors;
  std::set<std::string> addresses;

  void add(const std::string& line) {
    ++total;
    const auto fields = cut(line, "|");
    const std::size_t size = fields.size();
    const std::string visitor = size < 16 ? "" : fields[size - 3];
    const auto session = cut(size < 16 ? "" : fields[size - 2], "_");
    if (size > 16) ++repaired;
    if (missing(visitor) || missing(session[0])) ++incomplete;
    if (size >= 16 && !missing(fields.back())) addresses.insert(fields.back());
    if (!missing(visitor)) visitors[visitor].add(fields[1]);
    if (missing(session[0])) return;
    visits[session[0]].add(fields[1]);
    const std::string time = session.size() > 2 ? session[2] : "";
    if (!time.empty() && time.size() <= 15 &&
        time.find_first_not_of("0123456789") == std::string::npos) {
      visits[session[0]].times.insert(std::stoull(time));
    }
  }
};

}  // namespace

std::string NaiveMetrics::next_day(std::string_view text) {
  Lines day;
  for (const std::string& line : cut(text, "\r\n")) {
    if (line.find_first_not_of(" \t") != std::string::npos) day.add(line);
  }
  std::uint64_t bounces = 0;
  std::uint64_t timed = 0;
  std::uint64_t time = 0;
  std::uint64_t visit_pages = 0;
  for (const auto& [id, visit] : day.visits) {
    if (visit.hits == 1) ++bounces;
    visit_pages += visit.pages.size();
    if (visit.times.empty()) continue;
    ++timed;
    time += *visit.times.rbegin() - *visit.times.begin();
  }
  std::uint64_t visitor_pages = 0;
  const std::size_t known_visitors = seen_visitors_.size();
  for (const auto& [id, visitor] : day.visitors) {
    visitor_pages += visitor.pages.size();
    seen_visitors_.insert(id);
  }
  const std::size_t known_addresses = seen_addresses_.size();
  seen_addresses_.merge(day.addresses);
  return fmt::format("{} {} {} {} {} {} {} {} {} {} {}", day.total, day.visitors.size(),
                     day.visits.size(), rounded(bounces, day.visits.size(), 4),
                     seen_addresses_.size() - known_addresses,
                     seen_visitors_.size() - known_visitors, rounded(time, timed, 4),
                     rounded(visit_pages, day.visits.size(), 2),
                     rounded(visitor_pages, day.visitors.size(), 2), day.repaired, day.incomplete);
}

}  // namespace weir::test
