#include <cstdlib>

#include "core/batch.hpp"
#include "core/time_zone.hpp"
#include "tests/support/check.hpp"

namespace weir::test {
namespace {

Lines headers_named(const Batch& batch, std::string_view name) {
  Lines values;
  for (const Event& event : batch.view()) {
    values.emplace_back(event.header(name).value_or("(none)"));
  }
  return values;
}

TEST_CASE("a batch gives back its bodies and headers") {
  Batch batch;
  batch.reset(at("2027-01-02"));
  batch.add("first", {{"a", "1"}, {"b", ""}});
  batch.add("");
  Lines bodies;
  for (const Event& event : batch.view()) bodies.emplace_back(event.body);
  CHECK(bodies == Lines{"first", ""});
  CHECK(headers_named(batch, "b") == Lines{"", "(none)"});

  batch.set_missing_header({"a", "2"});
  batch.set_missing_header({"a", "3"});
  CHECK(headers_named(batch, "a") == Lines{"1", "2"});
  batch.set_header({"a", "4"});
  CHECK(headers_named(batch, "a") == Lines{"4", "4"});
  CHECK(headers_named(batch, "b") == Lines{"", "(none)"});
}

TEST_CASE("Java's zone IDs mean what they mean in Java") {
  const Instant time(1340459193234ms);
  for (const char* id : {"GMT+8", "GMT+08:00", "GMT+0800", "Asia/Shanghai", "PRC", "CTT"}) {
    CHECK(TimeZone::named(id).format(time) == "2012-06-23 21:46:33");
  }
  CHECK(TimeZone::named("CST").format(time) == "2012-06-23 08:46:33");
  CHECK(TimeZone::named("Etc/GMT+8").format(time) == "2012-06-23 05:46:33");
  CHECK(TimeZone::named("GMT-3:30").format(time) == "2012-06-23 10:16:33");
}

TEST_CASE("an unknown zone is refused, not taken for GMT") {
  for (const char* id : {"UTC+8", "+08:00", "Asia/Beijing", "GMT+25", "GMT+", ""}) {
    CHECK(error_of([&] { std::ignore = TimeZone::named(id); }) == Has{"is not a time zone"});
  }
  CHECK(error_of([] { std::ignore = TimeZone::named("asia/shanghai"); }) ==
        Has{"did you mean 'Asia/Shanghai'"});
}

TEST_CASE("the process's zone follows TZ") {
  for (const char* value :
       {"Asia/Shanghai", ":Asia/Shanghai", "CST-8", ":/usr/share/zoneinfo/PRC"}) {
    setenv("TZ", value, 1);
    CHECK(TimeZone::of_process().format(at("2027-01-02")) == "2027-01-02 08:00:00");
  }
  setenv("TZ", "EST5EDT", 1);
  CHECK(TimeZone::of_process().format(at("2027-07-02")) == "2027-07-01 20:00:00");
  setenv("TZ", "UTC", 1);
}

TEST_CASE("days end at local midnight, even where a clock change skips it") {
  const TimeZone berlin = TimeZone::named("Europe/Berlin");
  CHECK(berlin.end_of(day("2026-03-29")) - berlin.start_of(day("2026-03-29")) == 23h);
  const TimeZone sao_paulo = TimeZone::named("America/Sao_Paulo");
  CHECK(sao_paulo.format(sao_paulo.start_of(day("2018-11-04"))) == "2018-11-04 01:00:00");
}

TEST_CASE("zones agree by their clocks, not their names") {
  const auto agree = [](const char* one, const char* other) {
    return TimeZone::named(one).agrees_with(TimeZone::named(other), at("2027-01-02"));
  };
  CHECK(agree("UTC", "Etc/UTC"));
  CHECK(agree("Asia/Shanghai", "GMT+8"));
  CHECK_FALSE(agree("Europe/London", "UTC"));
}

TEST_CASE("only real days in one spelling are read") {
  CHECK(format_day(day("2024-02-29")) == "2024-02-29");
  for (const char* text :
       {"2023-02-29", "2027-1-2", "20270102", "2027/01/02", "2027-01-02 ", "2027-+1-02"}) {
    CHECK_FALSE(parse_day(text).has_value());
  }
}

TEST_CASE("foreign text cannot command a terminal or forge a log line") {
  CHECK(printable("首页\n\x1B[2J\xFF\xC2\x9B") == R"(首页\x0A\x1B[2J\xFF\xC2\x9B)");
  CHECK(printable("abcdef", 3) == "abc...");
}

}  // namespace
}  // namespace weir::test
