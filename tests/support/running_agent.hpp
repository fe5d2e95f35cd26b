#pragma once

#include <csignal>
#include <cstdint>

#include "tests/support/http_client.hpp"
#include "tests/support/process.hpp"

namespace weir::test {

/// The smallest agent, on a free port, writing to `table`. Later lines override its keys.
[[nodiscard]] std::string agent_config(const std::string& table, std::string_view more = "");

/// A hit as the old tracking script sends it.
[[nodiscard]] std::string old_hit(std::string_view page, std::string_view visitor,
                                  std::string_view visit);

/// The real weir-agent, once it is listening.
class RunningAgent : public Process {
 public:
  /// Keeps its configuration, its data and the table `flux` in `folder`.
  explicit RunningAgent(const TempFolder& folder, std::string_view more_keys = "");
  explicit RunningAgent(Lines command, const Lines& environment = {});

  [[nodiscard]] std::uint16_t port() const { return port_; }

  int stop(int with_signal = SIGTERM) {
    signal(with_signal);
    return wait();
  }

 private:
  std::uint16_t port_ = 0;
};

}  // namespace weir::test
