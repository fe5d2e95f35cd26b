#include <filesystem>

#include "tests/support/running_agent.hpp"

namespace weir::test {
namespace {

void send_three_hits(const RunningAgent& agent) {
  for (const char* url : {"1", "2", "3"}) {
    REQUIRE(HttpClient(agent.port()).get(std::string("/hit?url=") + url).status == 200);
  }
}

TEST_CASE("stopping leaves every acknowledged hit published, and no open file") {
  const TempFolder folder;
  RunningAgent agent(folder);
  send_three_hits(agent);
  const HttpClient idle(agent.port());
  SUBCASE("with SIGTERM") { CHECK(agent.stop() == 0); }
  SUBCASE("with SIGKILL and a restart") {
    REQUIRE(eventually([&] { return !hidden_files(folder / "flux").empty(); }));
    agent.stop(SIGKILL);
    CHECK(RunningAgent(folder).stop() == 0);
  }
  CHECK(published_lines(folder / "flux").size() == 3);
  CHECK(hidden_files(folder / "flux").empty());
}

TEST_CASE("a running agent publishes by the clock") {
  const TempFolder folder;
  const RunningAgent agent(folder, "a1.sinks.k1.hdfs.rollInterval = 1");
  send_three_hits(agent);
  CHECK(eventually([&] { return published_lines(folder / "flux").size() == 3; }));
}

TEST_CASE("what the sink cannot take in 20 seconds stays in the journal") {
  const TempFolder folder;
  const std::string obstacle = folder.write("flux/blocked", "");
  const std::string path =
      "a1.sinks.k1.hdfs.path = " + (folder / "flux") + "\na1.sinks.k1.hdfs.filePrefix = blocked/f";
  RunningAgent agent(folder, path);
  send_three_hits(agent);
  CHECK(agent.stop() == 0);
  CHECK(agent.err() == Has{"The rest stays in the journal"});
  std::filesystem::remove(obstacle);
  CHECK(RunningAgent(folder, path).stop() == 0);
  CHECK(published_lines(folder / "flux").size() == 3);
}

TEST_CASE("a channel with nothing attached keeps no segment alive") {
  const TempFolder folder;
  for (int round = 0; round < 3; ++round) {
    RunningAgent agent(folder, "a1.channels = c1 unused\na1.channels.unused.type = memory");
    send_three_hits(agent);
    CHECK(agent.stop() == 0);
    CHECK(agent.err() != Has{"could not publish"});
  }
  CHECK(storage::local_file_system().list(folder / "data/journal").size() == 1);
}

TEST_CASE("a second agent is refused the data folder, and the port") {
  const TempFolder folder;
  const RunningAgent first(folder);
  const Outcome same_folder =
      run({"weir-agent", "-f", folder / "agent.conf", "--data-dir", folder / "data"});
  CHECK(same_folder.status == 1);
  CHECK(same_folder.err == Has{"another agent is running on the data folder"});
  const std::string file = folder.write(
      "b.conf", agent_config(folder / "b", fmt::format("a1.sources.r1.port = {}", first.port())));
  const Outcome same_port = run({"weir-agent", "-f", file});
  CHECK(same_port.status == 1);
  CHECK(same_port.err == Has{"source 'r1' cannot listen on 127.0.0.1:"});
  send_three_hits(first);
}

TEST_CASE("a backlog is refused to a different configuration file") {
  const TempFolder folder;
  const Lines other = {"weir-agent", "-f",
                       folder.write("other.conf", agent_config(folder / "other")), "--data-dir",
                       folder / "data"};
  RunningAgent agent(folder);
  send_three_hits(agent);
  agent.stop(SIGKILL);
  const Outcome refused = run(other);
  CHECK(refused.status == 2);
  CHECK(refused.err ==
        Has{"unpublished events from a different configuration, " + (folder / "agent.conf")});
  CHECK(RunningAgent(folder, "# Edited since.").stop() == 0);
  CHECK(RunningAgent(other).stop() == 0);
  CHECK(published_lines(folder / "flux").size() == 3);
  CHECK(published_lines(folder / "other").empty());
}

}  // namespace
}  // namespace weir::test
