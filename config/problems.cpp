#include "config/problems.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"

namespace weir::config {

std::string Problem::text() const {
  return fmt::format("{}{}: {}{}", where.file, where.line > 0 ? fmt::format(":{}", where.line) : "",
                     cause, fix.empty() ? "" : "\n  fix: " + fix);
}

void Problems::error(Location where, std::string cause, std::string fix) {
  problems_.emplace_back(Severity::error, std::move(where), std::move(cause), std::move(fix));
}

void Problems::warning(Location where, std::string cause, std::string fix) {
  problems_.emplace_back(Severity::warning, std::move(where), std::move(cause), std::move(fix));
}

void Problems::note(Location where, std::string remark) {
  problems_.emplace_back(Severity::note, std::move(where), std::move(remark));
}

void Problems::report() const {
  std::vector<Problem> sorted = problems_;
  std::ranges::stable_sort(sorted, {}, &Problem::where);
  for (const Problem& problem : sorted) {
    switch (problem.severity) {
      case Severity::note:
        log::info("note: {}", problem.text());
        break;
      case Severity::warning:
        log::warning("{}", problem.text());
        break;
      case Severity::error:
        log::error("{}", problem.text());
        break;
    }
  }
  const auto errors = std::ranges::count(problems_, Severity::error, &Problem::severity);
  if (errors > 0) throw UsageError("the configuration has " + plural(errors, "mistake"));
}

}  // namespace weir::config
