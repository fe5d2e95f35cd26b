#include "config/substitution.hpp"
#include "core/text.hpp"
#include "tests/fuzz/target.hpp"

void weir::fuzz::run(std::string_view input) {
  config::Tree tree;
  config::Problems problems;
  config::parse_properties(input, "file", tree, problems);
  for (const config::Entry& entry : tree.entries()) {
    expect(entry.where.line >= 1 && trim(entry.value) == entry.value,
           "an entry is located and trimmed");
  }
  config::substitute(tree, "", {}, problems);
  for (const config::Problem& problem : problems.all()) {
    expect(problem.where.line >= 1 && !problem.fix.empty(), "a problem has a line and a fix");
  }
}
