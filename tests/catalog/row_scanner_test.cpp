#include "tools/catalog/tables/row_scanner.hpp"

#include <hwy/targets.h>
#include <rapidcheck.h>

#include "tests/support/files.hpp"
#include "tests/support/simulated_disk.hpp"

namespace weir::test {
namespace {

/// The rows that are not empty, with a comma after each field.
Lines scan(std::string_view data, std::uint64_t split_size = 1 << 30, catalog::Split whole = {}) {
  SimulatedDisk disk;
  whole.path = "/file";
  whole.file_size = data.size();
  disk.create(whole.path)->append(data);
  std::vector<catalog::Split> splits;
  catalog::add_splits(whole, split_size, splits);
  catalog::RowScanner scanner(disk, '|');
  Lines rows;
  for (const catalog::Split& split : splits) {
    scanner.scan(split, [&](const catalog::RowBlock& block) {
      block.for_each([&](const catalog::Row& row) {
        std::string text;
        for (std::size_t i = 0; i < row.size(); ++i) text.append(row[i]) += ',';
        if (text != ",") rows.push_back(text);
      });
    });
  }
  return rows;
}

TEST_CASE("every instruction set cuts the same rows, wherever a file is split") {
  const auto targets = hwy::SupportedAndGeneratedTargets();
  REQUIRE(!targets.empty());
  for (const std::int64_t target : targets) {
    hwy::SetSupportedTargetsForTest(target);
    CHECK(rc::check(hwy::TargetName(target), [] {
      const std::string alphabet =
          *rc::gen::element<std::string>("|", "|\n", "ab|\n\r", "abcdefghijklmnop\xFF|\n");
      const auto text =
          *rc::gen::scale(6, rc::gen::container<std::string>(rc::gen::elementOf(alphabet)));
      Lines expected;
      for (const std::string_view line : split(text, "\r\n")) {
        std::ranges::replace(expected.emplace_back(std::string(line) + ","), '|', ',');
      }
      RC_ASSERT(scan(text, *rc::gen::resize(100, rc::gen::inRange(1, 400))) == expected);
    }));
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("long lines stay whole up to the limit") {
  const std::string long_field(3 << 20, 'x');
  CHECK(scan("a\n" + long_field + "|b\nc", 1 << 20) == Lines{"a,", long_field + ",b,", "c,"});
  CHECK(error_of([] { scan(std::string(17 << 20, 'x')); }) ==
        Has{"cannot read /file: it has a line of over 16 MiB"});
}

TEST_CASE("text is not taken for another format because of how it starts") {
  for (const std::string start : {"ORC", "PAR1", "BZh9"}) {
    CHECK(scan(start + "HID|b\n") == Lines{start + "HID,b,"});
    CHECK(error_of([&] { scan(start + "\x15\x04"); }) == Has{"cannot read /file: it is "});
  }
}

TEST_CASE("a byte-order mark is not part of the first field") {
  CHECK(scan("\xEF\xBB\xBF"
             "a|b\r\n") == Lines{"a,b,"});
}

TEST_CASE("an unfinished file is read to its last whole line") {
  CHECK(scan("a\nb\ncut sho", 2, {.unfinished = true}) == Lines{"a,", "b,"});
  const std::string cut = gzip("a\n") + gzip("b\nc") + gzip("d\n").substr(0, 8);
  CHECK(scan(cut, 2, {.codec = &storage::gzip_codec, .unfinished = true}) == Lines{"a,", "b,"});
}

}  // namespace
}  // namespace weir::test
