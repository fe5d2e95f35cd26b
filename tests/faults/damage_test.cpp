#include <set>

#include <rapidcheck.h>

#include "tests/support/pipeline.hpp"

namespace weir::test {
namespace {

constexpr const char* checkpoint = "/data/channels/c1.checkpoint";
constexpr const char* mirror = "/data/channels/c1.mirror";

void spoil(std::string& bytes) { bytes[bytes.size() / 2] ^= 1; }

TEST_CASE_FIXTURE(PipelineFixture,
                  "damage in the journal is named, counted and kept, and the rest is delivered") {
  agent.start();
  agent.put({"first"});
  agent.put({"spoilt", "its neighbour"});
  agent.put({"last"});
  const std::string segment = segments().front();
  disk.edit(segment, [](std::string& bytes) { bytes[bytes.find("spoilt")] = 'S'; });
  agent.start();
  agent.wait(30s);
  CHECK(lines() == Lines{"first", "last"});
  CHECK(agent.counts() == ChannelCounts{.stored = 4, .published = 2, .damaged = 2});
  const std::string said = log.take();
  CHECK(said == Has{segment + " is damaged at offset "});
  CHECK(said == Has{"channel c1 had 2 events in the damaged part"});
  CHECK(contents_of("/data/journal/" + disk.list("/data/journal").at(1).name, disk) ==
        Has{"its neighbour"});
}

TEST_CASE_FIXTURE(PipelineFixture,
                  "a segment that is gone is reported, and its events are counted") {
  agent.journal_options.segment_size = 1;
  agent.start();
  for (const char* body : {"1", "2", "3"}) agent.put({body});
  Lines expected;
  SUBCASE("the first") {
    disk.remove(segments()[0]);
    expected = {"2", "3"};
  }
  SUBCASE("one in the middle") {
    disk.remove(segments()[1]);
    expected = {"1", "3"};
  }
  SUBCASE("while the agent runs") {
    disk.remove(segments()[1]);
    agent.wait(30s);
    expected = {"1", "3"};
  }
  agent.start();
  agent.wait(30s);
  CHECK(lines() == expected);
  CHECK(agent.counts() == ChannelCounts{.stored = 3, .published = 2, .damaged = 1});
}

TEST_CASE(
    "whichever bytes of the journal are spoilt, exactly the untouched records are delivered") {
  CHECK(rc::check([](const std::vector<std::uint16_t>& places) {
    PipelineFixture world;
    world.agent.start();
    std::vector<std::size_t> ends = {storage::Format::overhead};
    for (int i = 0; i < 40; ++i) {
      world.agent.put({std::to_string(i)});
      ends.push_back(storage::Format::overhead + world.agent.channels().journal().end());
    }
    std::set<std::size_t> spoilt;
    for (const std::uint16_t place : places) spoilt.insert(place % ends.back());
    world.disk.edit(world.segments().front(), [&](std::string& bytes) {
      for (const std::size_t place : spoilt) bytes[place] ^= 0x55;
    });
    Lines expected;
    for (std::size_t i = 0; i + 1 < ends.size(); ++i) {
      if (spoilt.lower_bound(ends[i]) == spoilt.lower_bound(ends[i + 1])) {
        expected.push_back(std::to_string(i));
      }
    }
    world.agent.start();
    world.agent.stop();
    RC_ASSERT(world.lines() == expected);
  }));
}

TEST_CASE_FIXTURE(PipelineFixture,
                  "damage to records that were already delivered hides no later ones") {
  agent.start();
  agent.put({"delivered"});
  agent.stop();
  SUBCASE("emptied") {
    disk.edit(segments().front(), [](std::string& bytes) { bytes.clear(); });
  }
  SUBCASE("deleted") { disk.remove_tree("/data/journal"); }
  agent.start();
  agent.put({"later"});
  agent.start();
  agent.wait(30s);
  CHECK(lines() == Lines{"delivered", "later"});
  CHECK(agent.counts() == ChannelCounts{.stored = 2, .published = 2});
}

TEST_CASE_FIXTURE(PipelineFixture, "either copy of a checkpoint is enough to go on, exactly") {
  agent.start();
  agent.put({"open"});
  agent.wait(10s);
  agent.put({"waiting"});
  for (const std::string path : {checkpoint, mirror}) {
    disk.edit(path, spoil);
    agent.start();
    CHECK(log.take() == Has{"the checkpoint " + path + " is damaged"});
    CHECK(disk.stat(path + ".damaged").has_value());
    disk.remove(path);
    agent.start();
  }
  agent.stop();
  CHECK(lines() == Lines{"open", "waiting"});
}

TEST_CASE_FIXTURE(PipelineFixture, "without a checkpoint it stops, and a repair loses nothing") {
  std::string keys(Pipeline::by_day);
  SUBCASE("plain") {}
  SUBCASE("compressed") { keys += "hdfs.codeC = snappy"; }
  Pipeline other(disk, clock, "/other");
  other.start();
  other.put({"another agent's"});
  other.wait(10s);

  agent.journal_options.segment_size = 1;
  agent.start({{keys}});
  agent.put({"only in the open file"});
  agent.put({"in both"});
  agent.drain();
  agent.put({"only in the journal"});
  disk.edit("/flux/" + hidden_files("/flux", disk).back(),
            [](std::string& bytes) { bytes += "torn"; });
  disk.edit(checkpoint, spoil);
  disk.remove(mirror);

  CHECK_THROWS_AS(agent.start({{keys}}), agent::NeedsRepair);
  CHECK(agent.repair({{keys}}) == 2);
  CHECK(agent.repair({{keys}}) == 0);
  agent.start({{keys}});
  agent.stop();
  CHECK(lines() == Lines{"in both", "only in the journal", "only in the open file", "in both"});
  CHECK(hidden_files("/flux", disk).size() == 1);
  CHECK(storage::read_writer_records(disk, "/flux").size() == 2);
}

TEST_CASE_FIXTURE(PipelineFixture,
                  "checkpoints that were deleted are not taken for a new channel") {
  agent.start();
  agent.put({"published"});
  agent.stop();
  disk.remove_tree("/data/channels");
  CHECK_THROWS_AS(agent.start(), agent::NeedsRepair);
}

}  // namespace
}  // namespace weir::test
