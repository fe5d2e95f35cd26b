#pragma once

#include <set>
#include <string>
#include <string_view>

namespace weir::test {

/// The metrics' definitions, written out plainly and sharing nothing with the real code.
class NaiveMetrics {
 public:
  /// The figures of the next day, from `pv` to `incomplete`, separated by blanks.
  std::string next_day(std::string_view text);

 private:
  std::set<std::string> seen_visitors_;
  std::set<std::string> seen_addresses_;
};

}  // namespace weir::test
