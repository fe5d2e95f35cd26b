#include "sinks/rolling/path_template.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "tests/fuzz/target.hpp"

/// The input is a template, a line feed, and the value of the header `h`.
void weir::fuzz::run(std::string_view input) {
  const auto [text, value] = split_once(input, '\n');
  sinks::PathTemplate path;
  try {
    path = sinks::PathTemplate(text);
  } catch (const UsageError&) {
    return;
  }
  for (const auto& part : path.parts()) {
    if (part.kind == sinks::PathTemplate::Part::Kind::host) return;  // It would ask the network.
  }
  sinks::PathExpander expander(path, {}, {});
  const auto expand = [&](std::string_view header) {
    Batch batch;
    batch.add("", {{"h", header}});
    return "/" + expander.expand(*batch.view().begin(), Instant(Millis(1340459193234))) + "/";
  };
  const std::string plain = expand("x");
  const std::string hostile = expand(value);
  expect(std::ranges::count(hostile, '/') == std::ranges::count(plain, '/'),
         "a header adds no folder");
  expect(!hostile.contains("/.") || plain.contains("/."), "a header neither hides nor climbs");
}
