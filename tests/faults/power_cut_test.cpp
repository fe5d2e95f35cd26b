#include <set>

#include "tests/faults/trial.hpp"
#include "tests/support/rounds.hpp"

namespace weir::test {
namespace {

using enum Fault::Kind;
using Skip = std::function<bool(const SimulatedDisk::Operation&)>;

struct Campaign {
  int trials = 0;
  int power_cuts = 0;
  std::string failure;  ///< The first broken promise, and how to replay it.
};

/// Injects `first` at each disk operation of each scenario in turn. A second fault follows at
/// random, most often during the recovery from the first.
Campaign try_every_operation(
    Fault::Kind first, int scenarios, const Skip& skips_sync = [](const auto&) { return false; }) {
  Campaign campaign;
  for (int scenario = 0; scenario < scenarios && campaign.failure.empty(); ++scenario) {
    for (std::uint64_t operation = 0; campaign.failure.empty(); ++operation) {
      std::mt19937_64 random((scenario * 100'000) + operation);
      Trial trial(scenario, random());
      trial.disk().skips_sync = skips_sync;
      try {
        trial.play({{first, operation}, {power_cut, random() % (random() % 4 == 0 ? 300 : 80)}});
      } catch (const std::exception& error) {
        campaign.failure =
            fmt::format("scenario {}, operation {}: {}", scenario, operation, error.what());
      }
      ++campaign.trials;
      campaign.power_cuts += trial.power_cuts();
      if (operation >= trial.operations()) break;
    }
  }
  return campaign;
}

void require_promises_kept(const Campaign& campaign) {
  REQUIRE(campaign.failure == "");
  MESSAGE(campaign.trials, " trials, ", campaign.power_cuts, " power cuts: 0 lost, 0 twice");
}

TEST_CASE("the promises hold through a power cut at any operation, and another in recovery") {
  const Campaign campaign = try_every_operation(power_cut, rounds(16, 200));
  require_promises_kept(campaign);
  CHECK(campaign.trials >= rounds(10'000, 100'000));
}

TEST_CASE("the promises hold through a kill at any operation, and then a power cut") {
  require_promises_kept(try_every_operation(kill, rounds(8, 100)));
}

TEST_CASE("the promises hold through an I/O error at any operation, and then a power cut") {
  require_promises_kept(try_every_operation(io_error, rounds(8, 100)));
}

/// The operation and its path, without the parts that vary.
std::string kind_of(const SimulatedDisk::Operation& sync) {
  std::string path = sync.path;
  for (const char* end : {"/_weir/", "/.FlumeData"}) {
    if (path.contains(end)) path = path.substr(0, path.find(end)) + end;
  }
  if (path.ends_with("/b")) path.back() = 'a';
  std::erase_if(path, [](char letter) { return letter >= '0' && letter <= '9'; });
  return fmt::format("{} {}", sync.name, path);
}

TEST_CASE("leaving out any one kind of sync breaks a promise") {
  std::set<std::string> kinds;
  const Skip notes_kind = [&](const auto& sync) {
    kinds.insert(kind_of(sync));
    return false;
  };
  REQUIRE(try_every_operation(kill, 1, notes_kind).failure == "");
  // No promise rests on the copy of a torn tail.
  kinds.erase("sync /data/journal/..damaged.new");
  CHECK(kinds.size() >= 14);
  for (const std::string& kind : kinds) {
    const Skip skips = [&](const auto& sync) { return kind_of(sync) == kind; };
    CAPTURE(kind);
    CHECK(try_every_operation(kill, 16, skips).failure != "");
  }
}

}  // namespace
}  // namespace weir::test
