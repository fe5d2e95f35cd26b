#include <filesystem>
#include <future>
#include <random>
#include <unordered_map>

#include "tests/support/rounds.hpp"
#include "tests/support/running_agent.hpp"

namespace weir::test {
namespace {

/// Sends hits, several at a time, until the connection ends. Returns the ids that got a 200.
Lines send_until_cut_off(std::uint16_t port, const std::string& prefix, int depth) {
  HttpClient client(port);
  Lines acknowledged;
  for (int next = 0;; next += depth) {
    std::string requests;
    for (int i = 0; i < depth; ++i) {
      requests += get_request(fmt::format("/hit?url={}{}", prefix, next + i));
    }
    client.send(requests);
    for (int i = 0; i < depth; ++i) {
      if (client.receive().status != 200) return acknowledged;
      acknowledged.push_back(fmt::format("{}{}", prefix, next + i));
    }
  }
}

/// Ends the agent under load, again and again. Returns the number of lines that were published
/// without having been acknowledged.
std::size_t end_under_load(int signal, int times) {
  const TempFolder folder;
  const std::string keys =
      "a1.sources.r1.threads = 2\na1.sinks.k1.hdfs.rollCount = 3000\na1.sinks.k1.hdfs.filePrefix = "
      "%S\n";
  std::mt19937 random(times);
  Lines acknowledged;
  for (int round = 0; round < times; ++round) {
    RunningAgent agent(folder, keys + (round % 2 == 0 ? "" : "a1.sinks.k1.hdfs.codeC = snappy"));
    std::vector<std::future<Lines>> clients;
    for (const int depth : {1, 1, 4, 16}) {
      clients.push_back(std::async(std::launch::async, send_until_cut_off, agent.port(),
                                   fmt::format("{}-{}-", round, clients.size()), depth));
    }
    std::this_thread::sleep_for(Millis(random() % 400));
    REQUIRE(agent.stop(signal) == (signal == SIGTERM ? 0 : 128 + signal));
    for (auto& client : clients) acknowledged.append_range(client.get());
    if (round % 4 == 0) {  // Also while it starts and recovers.
      const Process starting(
          {"weir-agent", "-f", folder / "agent.conf", "--data-dir", folder / "data"});
      std::this_thread::sleep_for(std::chrono::microseconds(random() % 30'000));
    }
  }
  RunningAgent last(folder);
  REQUIRE(last.stop() == 0);

  std::unordered_map<std::string, int> copies;
  for (const std::string& line : published_lines(folder / "flux")) {
    ++copies[line.substr(0, line.find('|'))];
  }
  const auto lost = std::ranges::count_if(
      acknowledged, [&](const std::string& id) { return !copies.contains(id); });
  const auto twice =
      std::ranges::count_if(copies, [](const auto& entry) { return entry.second > 1; });
  MESSAGE(times, " times signal ", signal, ": ", acknowledged.size(), " acknowledged, ",
          copies.size(), " published, ", lost, " lost, ", twice, " twice");
  CHECK(!acknowledged.empty());
  CHECK(lost == 0);
  CHECK(twice == 0);
  CHECK(hidden_files(folder / "flux").empty());
  CHECK(last.err() == Has{fmt::format("Of all the {0} events that it has stored: {0} published, 0 "
                                      "set aside, 0 damaged, 0 pending",
                                      copies.size())});
  return copies.size() - acknowledged.size();
}

TEST_CASE("kill -9 under load loses and repeats nothing") {
  end_under_load(SIGKILL, std::max(rounds(12, 200), 4));
}

TEST_CASE("SIGTERM under load stores exactly the hits that it acknowledges") {
  CHECK(end_under_load(SIGTERM, std::max(rounds(6, 50), 4)) == 0);
}

TEST_CASE("nightly can be killed at any point, and the next run gives the right figures") {
  const TempFolder folder;
  const auto catalog = [&](std::string_view warehouse, const Lines& arguments) {
    Lines command = {"weir-catalog", "--warehouse", folder / warehouse};
    command.append_range(arguments);
    return command;
  };
  const Lines nightly = {"nightly", "--location", folder / "flux"};
  for (const char* date : {"2024-01-02", "2024-01-03", "2024-01-04"}) {
    run({"weir-sample", folder / "flux", date, "10000"});
  }
  REQUIRE(run(catalog("before", nightly)).status == 0);

  // Late data, which changes every counted day, and a new day.
  run({"weir-sample", folder / "flux", "2024-01-01", "10000"});
  run({"weir-sample", folder / "flux", "2024-01-03", "12000"});
  run({"weir-sample", folder / "flux", "2024-01-05", "10000"});
  const Millis start = system_clock().uptime();
  const std::string expected = run(catalog("undisturbed", nightly)).out;
  const std::chrono::microseconds duration = system_clock().uptime() - start;
  REQUIRE(lines_of(expected).size() == 6);

  const int times = rounds(30, 400);
  int killed_at_work = 0;
  for (int round = 0; round < times; ++round) {
    std::filesystem::remove_all(folder / "killed");
    if (round % 3 != 0) {
      std::filesystem::copy(folder / "before", folder / "killed",
                            std::filesystem::copy_options::recursive);
    }
    Process victim(catalog("killed", nightly));
    std::this_thread::sleep_for(duration * round / times);
    victim.signal(SIGKILL);
    killed_at_work += victim.wait() == 0 ? 0 : 1;
    REQUIRE(run(catalog("killed", nightly)).status == 0);
    REQUIRE(run(catalog("killed", {"metrics"})).out == expected);
    REQUIRE(storage::local_file_system().list(folder / "killed/_keys/1").size() == 5);
  }
  MESSAGE(killed_at_work, " of ", times,
          " runs were killed at work; each next run gave the right figures");
  CHECK(killed_at_work > 0);
}

}  // namespace
}  // namespace weir::test
