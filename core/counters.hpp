#pragma once

#include <atomic>
#include <cstdint>

namespace weir {

/// What became of the events that a source was offered since the agent started.
struct SourceCounters {
  std::atomic<std::uint64_t> acknowledged = 0;
  std::atomic<std::uint64_t> not_stored = 0;  ///< Refused because the journal could not take them.
  std::atomic<std::uint64_t> malformed = 0;   ///< Refused because they could not be understood.
};

}  // namespace weir
