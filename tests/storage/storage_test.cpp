#include <filesystem>

#include <rapidcheck.h>

#include "storage/file_lock.hpp"
#include "storage/format.hpp"
#include "storage/hit_row.hpp"
#include "storage/paths.hpp"
#include "tests/support/files.hpp"

namespace weir::test {
namespace {

using namespace std::string_literals;
using storage::gzip_codec;
using storage::snappy_codec;

std::string field(std::string_view value) {
  std::string line;
  storage::hit_row::append_field(line, value);
  return line;
}

TEST_CASE("only what would break a row is escaped") {
  CHECK(field("首页 100% a\\b {~}") == "首页 100% a\\b {~}");
  CHECK(field("a|b\nc\r\0\x7F"s) == "a%7Cb%0Ac%0D%00%7F");
  CHECK(field("\xE9\xA6 \xC0\x80 \xED\xA0\x80") == "%E9%A6 %C0%80 %ED%A0%80");
  CHECK(field("\\N") == "%5CN");
  CHECK(field("\\Nx") == "\\Nx");
}

TEST_CASE("a byte is escaped the same wherever it stands in a field") {
  for (int byte = 0; byte < 256; ++byte) {
    const std::string alone(1, static_cast<char>(byte));
    for (std::size_t before = 0; before < 17; ++before) {
      const std::string head(before, '}');
      REQUIRE(field(head + alone + "~~~~~~~~") == head + field(alone) + "~~~~~~~~");
    }
  }
}

TEST_CASE("Snappy is framed as Hadoop frames it") {
  // Raw Snappy for a short text is its length, a literal's tag, and the text.
  CHECK(snappy("abc") == "\0\0\0\3\0\0\0\5\3\x08"s + "abc");
  const std::string two_chunks = "\0\0\0\5\0\0\0\5\3\x08"s + "abc" + "\0\0\0\4\2\x04"s + "de";
  CHECK(decompress(snappy_codec, two_chunks + "\0\0\0\0"s + snappy("f")) == "abcdef");
  CHECK(snappy(std::string(100'000, 'x')).starts_with("\0\1\0\0"s));
}

TEST_CASE("compressed pieces read back as one text") {
  CHECK(rc::check([](const std::vector<std::string>& pieces) {
    std::string plain;
    std::string as_snappy;
    std::string as_gzip;
    for (const std::string& piece : pieces) {
      plain += piece;
      as_snappy += snappy(piece);
      as_gzip += gzip(piece);
    }
    RC_ASSERT(decompress(snappy_codec, as_snappy) == plain);
    RC_ASSERT(decompress(gzip_codec, as_gzip) == plain);
  }));
}

TEST_CASE("compressed data that stops midway is never taken for whole") {
  const std::string text = "some lines\nof text\n";
  for (const auto& [codec, data] :
       {std::pair(&snappy_codec, snappy(text)), std::pair(&gzip_codec, gzip(text))}) {
    for (std::size_t size = 1; size < data.size(); ++size) {
      CHECK_THROWS_AS(std::ignore = decompress(*codec, data.substr(0, size)), storage::CutShort);
    }
    CHECK(error_of([&] { std::ignore = decompress(*codec, text); }) == Has{"it is not"});
  }
}

TEST_CASE("a sealed file shows any damage, and a newer version is refused") {
  const storage::Format format{.tag = "WEIRTEST", .version = 1};
  const std::string sealed = format.seal("payload");
  CHECK(format.unseal(sealed, "f") == "payload");
  for (std::size_t i = 0; i < sealed.size(); ++i) {
    std::string damaged = sealed;
    damaged[i] ^= 1;
    CHECK_FALSE(format.unseal(damaged, "f").has_value());
  }
  const std::string newer = storage::Format{.tag = "WEIRTEST", .version = 2}.seal("");
  CHECK(error_of([&] { std::ignore = format.unseal(newer, "f"); }) ==
        Has{"f was written by a newer Weir"});
}

TEST_CASE("locations become plain absolute paths") {
  for (const char* text : {"/data/flux", "/data//flux/", "file:///data/flux", "FILE:/data/./flux",
                           "file://localhost/data/flux"}) {
    CHECK(storage::to_local_path(text) == "/data/flux");
  }
  CHECK(storage::to_local_path("flux") == (std::filesystem::current_path() / "flux").string());
  CHECK(error_of([] { std::ignore = storage::to_local_path("hdfs://ns/flux"); }) ==
        Has{"cannot use hdfs:"});
  CHECK(error_of([] { std::ignore = storage::to_local_path("file://data/flux"); }) ==
        Has{"three slashes"});
}

TEST_CASE("a rename that must not replace does not") {
  const TempFolder folder;
  auto& files = storage::local_file_system();
  CHECK_FALSE(
      files.rename(folder.write("a", "new"), folder.write("b", "old"), storage::IfExists::refuse));
  CHECK(contents_of(folder / "b") == "old");
  CHECK(files.rename(folder / "a", folder / "c", storage::IfExists::refuse));
  CHECK(error_of([&] { storage::make_folders(files, folder / "b/x"); }) ==
        Has{"a file stands where a folder should be"});
}

}  // namespace
}  // namespace weir::test
