#pragma once

#include <string>

namespace weir {

[[nodiscard]] std::string host_name();

/// What this machine's name resolves to. If it does not resolve, the name and 127.0.0.1.
struct ResolvedHost {
  std::string canonical_name;
  std::string address;
};

/// The first call may ask the network; later calls give the same answer.
[[nodiscard]] const ResolvedHost& resolved_host();

}  // namespace weir
