#include "tests/support/pipeline.hpp"

namespace weir::test {
namespace {

std::string millis(Instant time) { return std::to_string(time.time_since_epoch().count()); }

std::vector<Lines> contents(const Published& files) {
  std::vector<Lines> all;
  for (const auto& [name, lines] : files) all.push_back(lines);
  return all;
}

TEST_CASE_FIXTURE(PipelineFixture, "a file is published on time even if no other event comes") {
  agent.start("hdfs.rollInterval = 2");
  agent.put({"one"});
  agent.wait(1999ms);
  CHECK(lines().empty());
  CHECK(hidden_files("/flux", disk).size() == 1);
  agent.wait(1ms);
  CHECK(lines() == Lines{"one"});
  CHECK(hidden_files("/flux", disk).empty());
  CHECK(log.take() == Has{"(1 event; rollInterval)"});
}

TEST_CASE_FIXTURE(PipelineFixture, "a thousand hits within the interval make one file") {
  agent.start("hdfs.rollInterval = 60\nhdfs.rollSize = 0\nhdfs.rollCount = 0");
  for (int i = 0; i < 1000; ++i) {
    agent.put({"hit"});
    agent.wait(10ms);
  }
  agent.wait(50s);
  CHECK(contents(files()) == std::vector(1, Lines(1000, "hit")));
}

TEST_CASE_FIXTURE(PipelineFixture, "files roll by count") {
  agent.start("hdfs.rollCount = 2");
  agent.put({"1", "2", "3", "4", "5"});
  agent.drain();
  CHECK(contents(files()) == std::vector<Lines>{{"1", "2"}, {"3", "4"}});
  CHECK(log.take() == Has{"rollCount"});
}

TEST_CASE_FIXTURE(PipelineFixture, "files roll by the size of the bodies, as in Flume") {
  agent.start("hdfs.rollSize = 1024\nhdfs.codeC = snappy");
  const std::string body(300, 'x');
  agent.put(Lines(9, body));
  agent.drain();
  CHECK(contents(files()) == std::vector(2, Lines(4, body)));
  CHECK(log.take() == Has{"rollSize"});
}

TEST_CASE_FIXTURE(PipelineFixture, "each event puts off the idle timeout") {
  agent.start("hdfs.rollInterval = 0\nhdfs.idleTimeout = 10");
  for (const char* body : {"1", "2", "3"}) {
    agent.put({body});
    agent.wait(9s);
  }
  CHECK(lines().empty());
  agent.wait(1s);
  CHECK(contents(files()) == std::vector<Lines>{{"1", "2", "3"}});
}

TEST_CASE_FIXTURE(PipelineFixture, "beyond maxOpenFiles the file idle longest is finished") {
  agent.start("hdfs.filePrefix = %{k}\nhdfs.maxOpenFiles = 2");
  for (const char* key : {"a", "b", "a", "c"}) {
    agent.put(key, {{"k", key}});
    agent.wait(1s);
  }
  CHECK(lines() == Lines{"b"});
}

TEST_CASE_FIXTURE(PipelineFixture,
                  "names have their prefixes and suffixes, and open files are always hidden") {
  agent.start(
      "hdfs.filePrefix = h=%H/log\nhdfs.fileSuffix = .txt\nhdfs.codeC = snappy\n"
      "hdfs.inUsePrefix = wip-\nhdfs.inUseSuffix = .open");
  agent.put({"one"});
  agent.drain();
  const std::string id = record().id;
  const std::string open = hidden_files("/flux", disk).at(0);
  CHECK(open.starts_with("reportTime=2027-01-02/h=12/.wip-log.1798891200000.weir-open-" + id));
  CHECK(open.ends_with(".txt.snappy.open"));
  agent.stop();
  CHECK(files() ==
        Published{{"reportTime=2027-01-02/h=12/log.1798891200000-" + id + ".txt.snappy", {"one"}}});
}

TEST_CASE_FIXTURE(PipelineFixture, "appendNewline can be turned off") {
  agent.start("serializer.appendNewline = false");
  agent.put({"one\n", "two\n"});
  agent.stop();
  CHECK(lines() == Lines{"one", "two"});
}

TEST_CASE_FIXTURE(PipelineFixture, "publishing never replaces a file") {
  agent.start();
  agent.put({"ours"});
  agent.drain();
  disk.create("/flux/reportTime=2027-01-02/FlumeData.1798891200000-" + record().id)
      ->append("theirs\n");
  agent.stop();
  CHECK(lines() == Lines{"theirs", "ours"});
}

TEST_CASE_FIXTURE(PipelineFixture, "days follow the configured zone") {
  clock.set(at("2018-02-28", 16h + 30min));
  agent.start("hdfs.timeZone = Asia/Shanghai");
  agent.put({"hit"});
  agent.stop();
  CHECK(placed() == Lines{"reportTime=2018-03-01: hit"});
}

TEST_CASE_FIXTURE(PipelineFixture,
                  "an event keeps its day of arrival, however late it is written") {
  std::string keys;
  SUBCASE("by default") {}
  SUBCASE("with useLocalTimeStamp") { keys = "hdfs.useLocalTimeStamp = true"; }
  clock.set(at("2027-01-02") - 100ms);
  agent.start(keys);
  agent.put({"before"});
  clock.advance(100ms);
  agent.put({"midnight"});
  clock.advance(5s);
  SUBCASE("after a crash") { agent.start(keys); }
  agent.stop();
  CHECK(placed() == Lines{"reportTime=2027-01-01: before", "reportTime=2027-01-02: midnight"});
}

TEST_CASE_FIXTURE(PipelineFixture,
                  "an event without a usable timestamp takes its time of arrival") {
  agent.start();
  Batch batch;
  batch.reset(clock.now());
  batch.add("none");
  batch.add("stamped", {{"timestamp", millis(at("2020-05-05"))}});
  batch.add("none again");
  for (const char* stamp : {"soon", "1588636800", "-5", "99999999999999999"}) {
    batch.add(stamp, {{"timestamp", stamp}});
  }
  agent.put(batch);
  agent.stop();
  CHECK(contents(files()) ==
        std::vector<Lines>{
            {"stamped"}, {"none", "none again", "soon", "1588636800", "-5", "99999999999999999"}});
  CHECK(placed().front() == "reportTime=2020-05-05: stamped");
}

TEST_CASE_FIXTURE(PipelineFixture, "a bucket whose time has passed closes once idle, in one file") {
  agent.start("hdfs.rollInterval = 0");
  agent.put({"today"});
  for (int i = 0; i < 20; ++i) {
    agent.put("old", {{"timestamp", millis(at("2026-12-30"))}});
    agent.wait(1s);
  }
  CHECK(lines().empty());
  agent.wait(5s);
  CHECK(contents(files()) == std::vector(1, Lines(20, "old")));
  agent.wait(12h);
  CHECK(lines().back() == "today");
}

TEST_CASE_FIXTURE(PipelineFixture, "the mark is the oldest unpublished event, or else now") {
  const Instant start = clock.now();
  agent.start();
  CHECK(record().mark == start);
  CHECK_FALSE(record().stopped);
  agent.wait(1min);
  CHECK(record().mark == start + 1min);

  agent.put({"hit"});
  agent.wait(20s);
  CHECK(record().mark == start + 1min);
  agent.put("old", {{"timestamp", millis(at("2026-12-30"))}});
  agent.drain();
  CHECK(record().mark == at("2026-12-30"));
  agent.wait(10s);
  CHECK(record().mark == clock.now());
  agent.stop();
  CHECK(record().stopped);
}

TEST_CASE_FIXTURE(PipelineFixture,
                  "a writer keeps its identity, and its backlog holds its mark back") {
  agent.start();
  const storage::WriterRecord before = record();
  agent.put({"hit"});
  clock.advance(48h);
  agent.start();
  CHECK(record().id == before.id);
  CHECK(record().mark == before.mark);
}

TEST_CASE_FIXTURE(PipelineFixture, "two agents share a table, if they agree on the zone") {
  Pipeline other(disk, clock, "/other");
  agent.start();
  CHECK(error_of([&] { other.start("hdfs.timeZone = GMT+8"); }) ==
        Has{"must agree on the time zone"});
  other.start("hdfs.timeZone = Etc/UTC");
  agent.put({"hit"});
  other.put({"hit"});
  agent.drain();
  other.stop();
  agent.stop();
  CHECK(contents(files()) == std::vector<Lines>{{"hit"}, {"hit"}});
}

}  // namespace
}  // namespace weir::test
