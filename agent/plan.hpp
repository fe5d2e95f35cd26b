#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "agent/channel/channels.hpp"
#include "config/substitution.hpp"
#include "core/interceptor.hpp"
#include "core/source.hpp"

namespace weir::agent {

struct SourcePlan {
  std::string name;
  std::string type;
  std::unique_ptr<Source> source;
  std::vector<std::unique_ptr<Interceptor>> interceptors;
  std::vector<std::string> interceptor_types;
  std::vector<std::string> channels;
};

/// One agent's components, built and wired but not started.
struct Plan {
  std::string name;
  std::vector<SourcePlan> sources;
  std::vector<ChannelPlan> channels;
  std::optional<std::string> data_folder;  ///< If a channel's `dataDirs` asks for one.
  JournalOptions journal;

  /// The topology, a component to a line.
  [[nodiscard]] std::string describe() const;
};

/// The agent called `name`, or the only one if that is empty. It touches neither disk nor network.
/// The plan is fit to run only if no error was added to `problems`.
[[nodiscard]] Plan make_plan(config::Tree tree, const std::string& file, const std::string& name,
                             const config::SystemProperties& properties,
                             config::Problems& problems);

}  // namespace weir::agent
