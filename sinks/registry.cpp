#include "sinks/registry.hpp"

#include <array>

namespace weir::sinks {

std::span<const Type> registry() {
  static constexpr auto types = std::to_array<Type>({
      {{"hdfs", "org.apache.flume.sink.hdfs.HDFSEventSink"},
       make_rolling_sink,
       wind_up_rolling_sink},
  });
  return types;
}

}  // namespace weir::sinks
