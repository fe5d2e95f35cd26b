#include "tests/support/check.hpp"
#include "tests/support/keys.hpp"

namespace weir::test {
namespace {

using config::AsInteger;
using config::Severity;

TEST_CASE("a missing or empty key takes its default") {
  Keys keys("a =\nb = 7");
  CHECK(keys.section.get({"a", "1"}, AsInteger{}) == 1);
  CHECK(keys.section.get({"b", "2"}, AsInteger{}) == 7);
  CHECK(keys.section.get({"c", "3"}, AsInteger{}) == 3);
  keys.section.warn_of_unknown_keys();
  CHECK(keys.problems.all().empty());
}

TEST_CASE("a bad value names its line, cause and fix") {
  Keys keys("size = 128M\nwait = 10 # seconds\nflag = yes\nport = 70000");
  keys.section.get({"size"}, AsInteger{});
  keys.section.get({"wait"}, AsInteger{});
  keys.section.get({"flag"}, config::as_flag);
  keys.section.get({"port"}, AsInteger{.most = 65535});
  keys.section.get({.name = "path", .help = "Where to.", .required = true}, config::as_text);
  CHECK(text_of(keys.problems) ==
        "test.conf:1: it, key 'size': '128M' is not a whole number\n  fix: write digits only, "
        "without a unit\n"
        "test.conf:2: it, key 'wait': '10 # seconds' is not a whole number\n  fix: move the "
        "comment to a line of its own\n"
        "test.conf:3: it, key 'flag': 'yes' is not a value that Weir supports\n  fix: use true or "
        "false\n"
        "test.conf:4: it, key 'port': '70000' is not small enough\n  fix: use 65535 or less\n"
        "test.conf: it lacks the key 'path'\n  fix: set path. Where to.\n");
}

TEST_CASE("an unknown key is a warning with the nearest real one") {
  Keys keys("hdfs.rolSize = 1\nrollsize = 1\nbanana = 1\nhdfs.batchSize = 1");
  keys.section.get({"hdfs.rollSize"}, AsInteger{});
  keys.section.ignore({"hdfs.batch*"}, "Not needed.");
  keys.section.warn_of_unknown_keys();
  CHECK(text_of(keys.problems, Severity::warning) ==
        "test.conf:1: it has no key 'hdfs.rolSize'\n  fix: did you mean 'hdfs.rollSize'?\n"
        "test.conf:2: it has no key 'rollsize'\n  fix: did you mean 'hdfs.rollSize'?\n"
        "test.conf:3: it has no key 'banana'\n  fix: remove it, or use one of: hdfs.rollSize\n");
  CHECK(text_of(keys.problems, Severity::note) == Has{"'hdfs.batchSize': no effect. Not needed."});
}

TEST_CASE("durations and sizes need a unit that is known") {
  CHECK(config::as_duration("20s") == 20s);
  CHECK(config::as_duration("2 h") == 2h);
  CHECK(config::as_duration("0") == 0s);
  CHECK(config::as_size("512MiB") == 512 << 20);
  for (const char* text : {"10", "1.5h", "-1s", "9999999999999999d"}) {
    CHECK(error_of([&] { std::ignore = config::as_duration(text); }) == Has{"is not a duration"});
  }
}

}  // namespace
}  // namespace weir::test
