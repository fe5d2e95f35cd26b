#include "interceptors/registry.hpp"

#include <array>

namespace weir::interceptors {

std::span<const Type> registry() {
  static constexpr auto types = std::to_array<Type>({
      {{"timestamp", "org.apache.flume.interceptor.TimestampInterceptor$Builder"}, make_timestamp},
      {{"host", "org.apache.flume.interceptor.HostInterceptor$Builder"}, make_host},
      {{"static", "org.apache.flume.interceptor.StaticInterceptor$Builder"}, make_static},
  });
  return types;
}

}  // namespace weir::interceptors
