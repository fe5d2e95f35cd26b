#include "tests/fuzz/target.hpp"
#include "tests/support/files.hpp"

void weir::fuzz::run(std::string_view input) {
  expect(test::decompress(storage::snappy_codec, test::snappy(input)) == input,
         "what is written reads back");
  try {
    std::ignore = test::decompress(storage::snappy_codec, input);
  } catch (const Error& refusal) {
    expect(!refusal.cause().empty(), "a refusal has a cause");
  }
}
