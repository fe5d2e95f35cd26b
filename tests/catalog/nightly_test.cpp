#include "tests/catalog/table_fixture.hpp"

namespace weir::test {
namespace {

TEST_CASE_FIXTURE(TableFixture, "missed nights are caught up, and today is provisional") {
  write(1, "a", hit("1"));
  write(2, "hour=01/a", hit("1") + hit("2"));
  write(2, ".a.crc", "not data");
  write(2, "_temporary/a", "not data");
  write(10, "a", hit("2") + hit("3"));
  write(10, ".a.weir-open-0123456789ab.tmp", hit("4"));
  write(10, "b.tmp", hit("5"));
  CHECK(states() == Lines{"ready", "ready", "open"});
  CHECK(nightly() == 0);
  CHECK(metrics("day pv new_cust final") ==
        Lines{"2027-01-01 1 1 true", "2027-01-02 2 1 true", "2027-01-10 2 1 false"});
  CHECK(metrics("new_cust", {.from = day("2027-01-02"), .to = day("2027-01-09")}) == Lines{"1"});
  CHECK(states() == Lines{"final", "final", "open"});
  CHECK(has(2, "_SUCCESS"));
  CHECK_FALSE(has(10, "_SUCCESS"));
}

TEST_CASE_FIXTURE(TableFixture, "running it twice changes nothing") {
  write(1, "a", hit("1"));
  write(10, "a", hit("2"));
  const auto snapshot = [&] {
    std::map<std::string, std::filesystem::file_time_type> times;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder.path())) {
      if (entry.is_regular_file()) times[entry.path()] = entry.last_write_time();
    }
    return times;
  };
  nightly();
  const auto before = snapshot();
  CHECK(nightly() == 0);
  CHECK(metrics("pv") == Lines{"1", "1"});
  CHECK((snapshot() == before));
}

TEST_CASE_FIXTURE(TableFixture,
                  "late data redoes its day, and corrects later days without their logs") {
  write(1, "a", hit("1"));
  write(2, "a", hit("2", "2_0_1", "a", "192.0.2.2"));
  nightly();
  remove(2);
  SUBCASE("a new file") { write(1, "b", hit("2", "2_0_1", "a", "192.0.2.2")); }
  SUBCASE("a grown file") { write(1, "a", hit("1") + hit("2", "2_0_1", "a", "192.0.2.2")); }
  CHECK(states() == Lines{"changed", "provisional"});
  CHECK(nightly() == 0);
  CHECK(metrics("pv new_cust new_ip final") == Lines{"2 2 2 true", "1 0 0 true"});
}

TEST_CASE_FIXTURE(TableFixture,
                  "metrics shows a late file at once, or the stored figures if it cannot be read") {
  write(1, "a", hit("1"));
  write(2, "a", hit("1"));
  nightly();
  const auto deliver = [&](std::string_view data) {
    write(1, "late.gz", data);
    std::filesystem::last_write_time(folder / name_in(1, ""), std::chrono::file_clock::now() + 1s);
  };
  deliver(gzip(hit("2")));
  CHECK(metrics("pv new_cust final") == Lines{"2 2 false", "1 0 false"});
  deliver("junk");
  CHECK(metrics("pv new_cust final") == Lines{"1 1 false", "1 0 false"});
  CHECK(log.take() == Has{"2027-01-01 is shown as it was last counted: cannot read"});
}

TEST_CASE_FIXTURE(
    TableFixture,
    "a file that was counted while open under any ending is counted again when finished") {
  write(1, "a.open", hit("1"));
  write(2, "b._COPYING_", hit("1"));
  CHECK(nightly() == 3);
  remove(1, "a.open");
  write(1, "a", hit("1") + hit("2"));
  nightly();
  CHECK(metrics("pv final") == Lines{"2 true", "0 false"});
}

TEST_CASE_FIXTURE(TableFixture,
                  "a day whose files have gone keeps its figures and its place in history") {
  write(1, "a", hit("1") + hit("2"));
  nightly();
  remove(1, "a");
  write(1, "b", hit("3"));
  write(2, "a", hit("1"));
  CHECK(nightly() == 0);
  CHECK(log.take() ==
        Has{"2027-01-01 keeps its figures without the new b, because the counted a is gone"});
  CHECK(metrics("pv new_cust final") == Lines{"2 2 true", "1 0 true"});

  CHECK(nightly({.redo = day("2027-01-01")}) == 0);
  CHECK(metrics("pv new_cust final") == Lines{"1 1 true", "1 1 true"});
  CHECK(error_of([&] { nightly({.redo = day("2027-01-05")}); }) == Has{"has no folder"});
}

TEST_CASE_FIXTURE(TableFixture, "dropping a day corrects those after it, and deletes no file") {
  write(1, "a", hit("1"));
  write(2, "a", hit("1"));
  nightly();
  auto workspace = open();
  catalog::drop_partition(workspace, day("2027-01-01"));
  CHECK(has(1, "a"));
  remove(1);
  CHECK(metrics("day new_cust final") == Lines{"2027-01-02 1 true"});
}

TEST_CASE_FIXTURE(TableFixture, "a day settles before it is complete, in the table's zone") {
  settings.zone = TimeZone::named("Asia/Shanghai");
  write(10, "a", hit("1"));
  clock.set(at("2027-01-10", 16h) - 1ms);
  CHECK(nightly() == 0);
  CHECK(states() == Lines{"open"});
  clock.advance(10min);
  CHECK(nightly() == 3);
  CHECK(log.take() == Has{"2027-01-10 is held back: it is settling until 2027-01-11 00:10:00"});
  clock.advance(1ms);
  CHECK(nightly() == 0);
  CHECK(states() == Lines{"final"});
}

TEST_CASE_FIXTURE(
    TableFixture,
    "a writer holds back the days that its mark has not passed, until it is retired") {
  write(1, "a", hit("1"));
  write(2, "a", hit("2"));
  add_writer({.id = "live", .updated = clock.now(), .mark = clock.now()});
  add_writer({.id = "stopped", .mark = at("2026-06-01"), .stopped = true});
  add_writer({.id = "gone", .updated = at("2027-01-03"), .mark = at("2027-01-03") - 1ms});
  CHECK(nightly() == 3);
  const std::string said = log.take();
  CHECK(said == Has{"2027-01-02 is held back: writer gone (a1.k1 on web1) has published only up to "
                    "2027-01-02 23:59:59"});
  CHECK(said == Has{"weir-catalog writers --retire gone"});
  CHECK(metrics("pv final") == Lines{"1 true", "1 false"});
  CHECK_FALSE(has(2, "_SUCCESS"));

  auto workspace = open();
  CHECK(select(catalog::writers(workspace).rows, "id state") ==
        Lines{"gone silent", "live running", "stopped stopped"});
  catalog::retire_writer(workspace, "gone");
  CHECK(nightly() == 0);
  CHECK(error_of([&] { catalog::retire_writer(workspace, "../../warehouse/x"); }) ==
        Has{"no writer"});
}

TEST_CASE_FIXTURE(TableFixture, "a day is held back even before it has a folder") {
  SUBCASE("by a writer of the table") { add_writer({.id = "w", .mark = at("2027-01-09", 23h)}); }
  SUBCASE("by one with an escape above the table") {
    add_writer({.id = "w", .folders = "*/reportTime=*", .mark = at("2027-01-09", 23h)}, "");
    add_writer({.id = "other", .folders = "web*/reportTime=*", .mark = at("2027-01-05")}, "");
  }
  CHECK(nightly() == 3);
  CHECK(states() == Lines{"held"});
}

TEST_CASE_FIXTURE(TableFixture, "writers that disagree on the zone stop it") {
  add_writer({.id = "a", .zone = TimeZone::named("GMT+8")});
  add_writer({.id = "b"});
  CHECK(error_of([&] { nightly(); }) == Has{"must agree on the time zone"});
}

TEST_CASE_FIXTURE(TableFixture,
                  "another program's open file holds its day, and no later day is final") {
  write(1, "FlumeData.1", hit("1"));
  write(1, "FlumeData.2.tmp", hit("2") + "half a li", 23h);
  write(2, "FlumeData.3", hit("1") + hit("2"));
  CHECK(nightly() == 3);
  CHECK(states() == Lines{"held", "provisional"});
  CHECK(metrics("pv new_cust final") == Lines{"1 1 false", "2 1 false"});

  clock.advance(1h);
  CHECK(nightly() == 0);
  CHECK(log.take() == Has{"FlumeData.2.tmp was left unfinished"});
  CHECK(metrics("pv new_cust final") == Lines{"2 2 true", "2 0 true"});

  remove(1, "FlumeData.2.tmp");
  write(1, "FlumeData.2", hit("2") + hit("3"));
  nightly();
  CHECK(metrics("pv") == Lines{"3", "2"});

  write(1, "FlumeData.4.tmp", "");
  CHECK(nightly() == 3);
  CHECK(metrics("final") == Lines{"false", "false"});
}

TEST_CASE("a file that cannot be read fails its day by name, until it is mended") {
  const std::string text = hit("1");
  for (const auto& [name, data] :
       std::map<std::string, std::string>{{"cut.gz", gzip(text).substr(0, 30)},
                                          {"plain.gz", text},
                                          {"cut.snappy", snappy(text).substr(0, 20)},
                                          {"gzip.log", gzip(text)},
                                          {"snappy.log", snappy(text)},
                                          {"sequence", "SEQ\x06..."},
                                          {"a.zst", "\x28\xB5\x2F\xFD..."}}) {
    CAPTURE(name);
    TableFixture table;
    const std::string path = table.write(1, name, data);
    table.write(2, "a", text);
    CHECK(table.nightly() == 1);
    CHECK(table.log.take() == Has{"2027-01-01 failed: cannot read " + path});
    CHECK_FALSE(table.has(1, "_SUCCESS"));
    CHECK(table.metrics("day final") == Lines{"2027-01-02 false"});
    table.remove(1, name);
    table.write(1, "a", text);
    CHECK(table.nightly() == 0);
    CHECK(table.metrics("new_cust final") == Lines{"1 true", "0 true"});
  }
}

TEST_CASE_FIXTURE(TableFixture, "a damaged key file is noticed, and --redo mends it") {
  write(1, "a", hit("1"));
  nightly();
  const std::string name =
      "warehouse/_keys/1/" +
      storage::local_file_system().list(folder / "warehouse/_keys/1").at(0).name;
  std::string bytes = contents_of(folder / name);
  bytes[0] ^= 1;
  folder.write(name, bytes);
  write(2, "a", hit("1"));
  CHECK(nightly() == 1);
  CHECK(log.take() == Has{"weir-catalog nightly --redo 2027-01-01"});
  CHECK(nightly({.redo = day("2027-01-01")}) == 0);
  CHECK(metrics("new_cust") == Lines{"1", "0"});
}

TEST_CASE_FIXTURE(
    TableFixture,
    "it warns of a writer that got no hit all yesterday, and of files that no day counts") {
  add_writer({.id = "busy", .started = at("2027-01-01"), .mark = clock.now()});
  add_writer({.id = "quiet", .started = at("2027-01-01"), .mark = clock.now()});
  add_writer({.id = "young", .started = at("2027-01-09", 1h), .mark = clock.now()});
  write(9, "FlumeData.1-busy", hit("1"));
  folder.write("flux/reportTime=20270108/a", hit("1"));
  CHECK(nightly() == 0);
  const std::string said = log.take();
  CHECK(said == Has{"writer quiet (a1.k1 on web1) ran all of 2027-01-09 and got no hit"});
  CHECK(said != Has{"busy"});
  CHECK(said != Has{"young"});
  CHECK(said == Has{"holds reportTime=20270108, which no day counts"});
}

TEST_CASE_FIXTURE(TableFixture, "a table is declared once, and found again by name or location") {
  const auto table_for = [&](const catalog::TableChoice& choice) {
    return catalog::Workspace(settings, choice, clock).table().name.text();
  };
  const auto named = catalog::TableName::parse("JTLogDB.flux");
  CHECK(error_of([&] { table_for({}); }) == Has{"nightly --location"});
  CHECK(error_of([&] { table_for({.location = folder / "typo"}); }) == Has{"is not a folder"});
  CHECK(table_for({.name = named, .location = folder / "flux"}) == "jtlogdb.flux");
  CHECK(table_for({.location = folder / "flux"}) == "jtlogdb.flux");
  CHECK(table_for({}) == "jtlogdb.flux");
  CHECK(error_of([&] { table_for({.name = named, .location = folder.path()}); }) ==
        Has{"is at " + (folder / "flux")});
  CHECK(error_of([&] { table_for({.name = catalog::TableName::parse("x")}); }) ==
        Has{"pass --table jtlogdb.flux"});
}

}  // namespace
}  // namespace weir::test
