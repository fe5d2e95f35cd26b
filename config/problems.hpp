#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace weir::config {

struct Location {
  std::string file;
  int line = 0;  ///< From 1; 0 means the whole file.

  auto operator<=>(const Location&) const = default;
};

enum class Severity : std::uint8_t { note, warning, error };

struct Problem {
  Severity severity;
  Location where;
  std::string cause;
  std::string fix;

  /// As in "agent.conf:14: cause", with the fix on a line of its own.
  [[nodiscard]] std::string text() const;
};

/// Collects all that is wrong with a configuration, so that one run reports it all.
class Problems {
 public:
  void error(Location where, std::string cause, std::string fix);
  void warning(Location where, std::string cause, std::string fix);
  void note(Location where, std::string remark);

  [[nodiscard]] const std::vector<Problem>& all() const { return problems_; }

  /// Logs them in file order, then throws UsageError if any is an error.
  void report() const;

 private:
  std::vector<Problem> problems_;
};

}  // namespace weir::config
