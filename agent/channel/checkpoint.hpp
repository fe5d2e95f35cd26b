#pragma once

#include <map>
#include <string>
#include <vector>

#include "agent/channel/segment.hpp"
#include "core/sink.hpp"

namespace weir::agent {

/// How far a channel has been delivered, and its sinks' states at that point.
struct Checkpoint {
  struct SinkEntry {
    std::string name;
    std::string type;
    SinkState state;

    bool operator==(const SinkEntry&) const = default;
  };

  Position position = 0;
  std::vector<SinkEntry> sinks;

  /// The channel left the configuration with nothing waiting, and keeps no segment alive.
  bool retired = false;

  bool operator==(const Checkpoint&) const = default;
};

/// The checkpoints of an agent's channels, a file each.
class CheckpointFolder {
 public:
  CheckpointFolder(storage::FileSystem& files, std::string path);

  /// By channel name. Throws if one is damaged.
  [[nodiscard]] std::map<std::string, Checkpoint> load_all() const;

  /// Durable and atomic.
  void store(std::string_view channel, const Checkpoint& checkpoint) const;

 private:
  storage::FileSystem& files_;
  std::string path_;
};

}  // namespace weir::agent
