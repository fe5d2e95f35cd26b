#include <algorithm>

#include "agent/sources/beacon/hit_line.hpp"
#include "core/text.hpp"
#include "tests/fuzz/target.hpp"

void weir::fuzz::run(std::string_view input) {
  beacon::HitLine builder;
  std::string_view line = builder.build(beacon::split_query(input), "ip");
  expect(std::ranges::count(line, '|') == 15, "a line has 16 fields");
  while (!line.empty()) {
    expect(utf8_length(line) > 0 && static_cast<unsigned char>(line.front()) >= ' ',
           "a line is UTF-8 without control bytes");
    line.remove_prefix(utf8_length(line));
  }
}
