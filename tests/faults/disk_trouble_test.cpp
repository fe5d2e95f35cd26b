#include <cerrno>

#include "tests/support/pipeline.hpp"

namespace weir::test {
namespace {

using Operation = SimulatedDisk::Operation;

/// Fails with `code` whatever would change something under /flux.
auto unwritable_table(int code) {
  return [=](const Operation& operation) {
    const bool reads = operation.name == "stat" || operation.name == "list" ||
                       operation.name == "open" || operation.name == "read";
    return !reads && operation.path.starts_with("/flux") ? code : 0;
  };
}

std::string numbered(std::size_t number) { return fmt::format("{:06}{:x<1000}", number, ""); }

TEST_CASE_FIXTURE(PipelineFixture, "a full disk refuses events, and carries on when room returns") {
  disk.capacity = 4 << 20;
  agent.journal_options = {};
  agent.start();
  disk.create("/ballast")->append(std::string(3 << 20, 'x'));
  Lines acknowledged;
  while (agent.put({numbered(acknowledged.size())})) {
    acknowledged.push_back(numbered(acknowledged.size()));
  }
  CHECK(acknowledged.size() > 500);
  CHECK(log.take() == Has{"kept in reserve\n  fix: free some room"});

  // The reserve alone must be enough to move a backlog of three times its size.
  agent.wait(30s);
  CHECK(lines() == acknowledged);
  disk.remove("/ballast");
  CHECK(agent.put({acknowledged.emplace_back("later")}));
  agent.stop();
  CHECK(lines() == acknowledged);
}

TEST_CASE_FIXTURE(PipelineFixture,
                  "a sink that fills the disk to its last byte gets free by itself") {
  agent.start();
  const Lines events(600, numbered(0));
  agent.put(events);
  disk.capacity = 900'000;
  for (int attempt = 0; attempt < 3; ++attempt) {
    CHECK(error_of([&] { agent.wait(10s); }) == Has{"No space left"});
  }
  CHECK(hidden_files("/flux", disk).size() <= 1);
  CHECK_FALSE(agent.put({"refused"}));
  disk.capacity *= 2;
  agent.stop();
  CHECK(lines() == events);
}

TEST_CASE_FIXTURE(PipelineFixture,
                  "while the table cannot be written, events wait in the journal") {
  int code = 0;
  SUBCASE("read-only") { code = EROFS; }
  SUBCASE("full") { code = ENOSPC; }
  SUBCASE("out of descriptors") { code = EMFILE; }
  agent.journal_options.segment_size = 1;
  agent.start();
  const Instant start = clock.now();
  disk.before = unwritable_table(code);
  for (const char* body : {"1", "2", "3"}) {
    CHECK(agent.put({body}));
    CHECK(error_of([&] { agent.wait(24h); }) == Has{"\n  fix: "});
    clock.advance(24h);
  }
  CHECK(agent.counts() == ChannelCounts{.stored = 3});
  CHECK(record().mark == start);
  disk.before = unwritable_table(0);
  agent.wait(30s);
  CHECK(lines() == Lines{"1", "2", "3"});
  CHECK(agent.counts() == ChannelCounts{.stored = 3, .published = 3});
  CHECK(segments().size() == 1);
}

TEST_CASE_FIXTURE(PipelineFixture,
                  "deleting the table under an open file loses nothing that was unpublished") {
  agent.start();
  agent.put({"before"});
  agent.wait(10s);
  SUBCASE("the day") { disk.remove_tree("/flux/reportTime=2027-01-02"); }
  SUBCASE("all of it") { disk.remove_tree("/flux"); }
  SUBCASE("and leaving a copy of the file") {
    const std::string path = "/flux/" + hidden_files("/flux", disk).at(0);
    disk.remove(path);
    disk.create(path)->append("before\n");
  }
  SUBCASE("and blocking its return for a while") {
    disk.remove_tree("/flux");
    std::ignore = disk.create("/flux");
    for (int i = 0; i < 3; ++i) {
      CHECK(error_of([&] { agent.wait(5s); }) == Has{"a file stands where a folder should be"});
    }
    disk.remove("/flux");
  }
  agent.put({"after"});
  agent.wait(10s);
  CHECK(log.take() == Has{"was deleted or replaced while it was open"});
  disk.cut_power();
  agent.start();
  agent.stop();
  CHECK(lines() == Lines{"before", "after"});
  CHECK(record().stopped);
}

TEST_CASE("an open file that has been written again survives a power cut") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    PipelineFixture world{.disk = SimulatedDisk(seed), .clock = FakeClock()};
    world.agent.start();
    world.agent.put({"only in the file"});
    world.agent.wait(10s);
    world.disk.remove_tree("/flux");
    world.agent.wait(10s);
    world.disk.cut_power();
    world.agent.start();
    CHECK(world.lines() == Lines{"only in the file"});
  }
}

TEST_CASE_FIXTURE(PipelineFixture,
                  "an open file that is away at a restart is published when it is back") {
  agent.start();
  agent.put({"first"});
  agent.wait(10s);
  disk.rename("/flux", "/moved", storage::IfExists::refuse);
  SUBCASE("in its old place") {
    agent.start();
    CHECK(log.take() == Has{"which held 1 event\n  fix: if it was moved"});
    CHECK(agent.counts().pending() == 1);
    disk.rename("/moved", "/flux", storage::IfExists::replace);
    agent.put({"second"});
    agent.stop();
    agent.start();
    CHECK(lines() == Lines{"first", "second"});
  }
  SUBCASE("where the table now is") {
    agent.start("hdfs.path = /moved/reportTime=%Y-%m-%d");
    CHECK(lines("/moved") == Lines{"first"});
  }
  CHECK(agent.counts().pending() == 0);
}

TEST_CASE_FIXTURE(PipelineFixture,
                  "an open file that was tampered with while the agent was down is reported") {
  agent.start();
  agent.put({"one", "two"});
  agent.wait(10s);
  disk.edit("/flux/" + hidden_files("/flux", disk).at(0),
            [](std::string& bytes) { bytes.resize(5); });
  agent.start();
  CHECK(log.take() == Has{"which held 2 events"});
  agent.put({"three"});
  agent.stop();
  CHECK(lines() == Lines{"three"});
  CHECK(contents_of("/flux/" + hidden_files("/flux", disk).at(0), disk) == "one\nt");
}

TEST_CASE_FIXTURE(PipelineFixture,
                  "an event that the sink can never take is set aside, once, and blocks nothing") {
  disk.before = [](const Operation& operation) {
    return operation.path.contains("bad") ? EILSEQ : 0;
  };
  agent.start("hdfs.filePrefix = %{name}");
  for (const char* name : {"good", "bad", "good"}) agent.put(name, {{"name", name}});
  agent.drain();
  CHECK(log.take() == Has{"is setting events aside in /flux/_set_aside"});
  agent.start("hdfs.filePrefix = %{name}");
  agent.wait(10s);
  CHECK(agent.counts() == ChannelCounts{.stored = 3, .set_aside = 1});
  agent.wait(20s);
  CHECK(agent.counts() == ChannelCounts{.stored = 3, .published = 2, .set_aside = 1});
  CHECK(lines() == Lines{"good", "good"});
  CHECK(lines("/flux/_set_aside") == Lines{"bad"});
}

TEST_CASE_FIXTURE(PipelineFixture,
                  "when the clock steps, events keep their days, and files still roll on time") {
  agent.start();
  const Instant start = clock.now();
  for (const auto& [step, body] :
       {std::pair(0h, "first"), {-24h, "back"}, {24h * 365, "forward"}, {0h, "again"}}) {
    clock.set(start + step);
    agent.put({body});
    agent.drain();
    CHECK(record().mark <= clock.now());
    const std::size_t before = lines().size();
    agent.wait(30s);
    CHECK(lines().size() == before + 1);
  }
  CHECK(placed() == Lines{"reportTime=2027-01-01: back", "reportTime=2027-01-02: first",
                          "reportTime=2027-01-02: again", "reportTime=2028-01-02: forward"});
}

TEST_CASE_FIXTURE(PipelineFixture,
                  "a restart reads no more of a long backlog than of a short one") {
  agent.journal_options.segment_size = 10'000;
  const auto reads_to_restart_after = [&](int events) {
    for (int i = 0; i < events; ++i) agent.put({numbered(i)});
    int reads = 0;
    disk.before = [&](const Operation& operation) {
      if (operation.name == "read") ++reads;
      return 0;
    };
    agent.start();
    CHECK(agent.channels().has_backlog());
    disk.before = unwritable_table(0);
    return reads;
  };
  agent.start();
  const int short_backlog = reads_to_restart_after(20);
  CHECK(reads_to_restart_after(2000) == short_backlog);
}

}  // namespace
}  // namespace weir::test
