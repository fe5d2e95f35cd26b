#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "tests/support/pipeline.hpp"

namespace weir::test {

struct Fault {
  enum class Kind : std::uint8_t { power_cut, kill, io_error };

  Kind kind;
  std::uint64_t after;  ///< This many disk operations after the previous fault.
};

/// One life of an agent on a simulated disk. The scenario fixes its configuration and its script:
/// events for several buckets on either side of midnight, rolls, pauses and clean restarts. The
/// agent is started again after each crash. `play` throws if a promise is broken.
class Trial {
 public:
  Trial(unsigned scenario, std::uint64_t disk_seed);

  void play(std::vector<Fault> faults);

  [[nodiscard]] SimulatedDisk& disk() { return disk_; }
  [[nodiscard]] std::uint64_t operations() const { return operations_; }
  [[nodiscard]] int power_cuts() const { return power_cuts_; }

 private:
  enum class Answer : std::uint8_t { none, acknowledged, refused };
  struct Sent {
    Instant time;
    std::string folder;
    Answer answer = Answer::none;
  };

  int inject();
  bool attempt(const std::function<void()>& work);
  void take_step(std::uint64_t choice);
  void send(std::uint64_t choice);
  void stop();
  void cut_power();
  void quietly(const std::function<void()>& work);
  void check_table(const std::string& root, bool is_the_end);
  void check_counts(const ChannelCounts& counts, const std::string& root);

  CapturedLog log_;
  SimulatedDisk disk_;
  FakeClock clock_{at("2027-01-02") - 20s};
  Pipeline agent_{disk_, clock_};
  std::mt19937_64 script_;
  std::vector<Pipeline::Wire> wires_;
  std::vector<std::string> roots_;
  std::map<std::string, Sent> sent_;
  std::vector<Fault> faults_;
  Fault::Kind last_fault_ = Fault::Kind::kill;
  std::uint64_t operations_ = 0;
  int power_cuts_ = 0;
  bool running_ = false;
  bool quiet_ = false;
};

}  // namespace weir::test
