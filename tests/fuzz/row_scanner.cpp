#include "tools/catalog/tables/row_scanner.hpp"

#include "tests/fuzz/target.hpp"
#include "tests/support/simulated_disk.hpp"

/// The input's first byte is the size of a split, and the rest is a file's text.
void weir::fuzz::run(std::string_view input) {
  if (input.empty()) return;
  const std::string text = "text" + std::string(input.substr(1));
  test::SimulatedDisk disk;
  disk.create("/file")->append(text);
  std::vector<catalog::Split> splits;
  catalog::add_splits({.path = "/file", .file_size = text.size()},
                      16 + static_cast<unsigned char>(input.front()), splits);

  std::string scanned;
  catalog::RowScanner scanner(disk, '|');
  for (const catalog::Split& split : splits) {
    scanner.scan(split, [&](const catalog::RowBlock& block) {
      block.for_each([&](const catalog::Row& row) {
        if (row.size() == 1 && row[0].empty()) return;
        for (std::size_t i = 0; i < row.size(); ++i) {
          scanned.append(row[i]) += i + 1 < row.size() ? '|' : '\n';
        }
      });
    });
  }
  std::string expected;
  for (const char byte : text + "\n") {
    const bool ends_line = byte == '\r' || byte == '\n';
    if (!ends_line || !expected.ends_with('\n')) expected += ends_line ? '\n' : byte;
  }
  expect(scanned == expected, "every line comes back once");
}
