#pragma once

#include <string>
#include <string_view>

#include "config/section.hpp"

namespace weir::test {

/// Properties text, ready to be read as one component's keys.
class Keys {
 public:
  explicit Keys(std::string_view text) {
    config::parse_properties(text, "test.conf", tree, problems);
  }

  config::Tree tree;
  config::Problems problems;
  config::Section section{tree, problems, "", "it", {"test.conf"}};
};

/// The problems of one severity, a line each with its fix.
inline std::string text_of(const config::Problems& problems,
                           config::Severity severity = config::Severity::error) {
  std::string text;
  for (const config::Problem& problem : problems.all()) {
    if (problem.severity == severity) text += problem.text() + "\n";
  }
  return text;
}

}  // namespace weir::test
