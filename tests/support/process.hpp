#pragma once

#include <optional>
#include <string>

#include <sys/types.h>

#include "tests/support/files.hpp"

namespace weir::test {

/// A child process. It is killed when this object, or the test program, ends.
class Process {
 public:
  /// A program without a slash is one of ours. `environment` has NAME=value.
  explicit Process(Lines command, const Lines& environment = {});
  ~Process();

  [[nodiscard]] pid_t id() const { return id_; }
  void signal(int number) const;

  /// The exit status, or 128 plus the signal that ended it.
  int wait();
  [[nodiscard]] bool has_ended();

  [[nodiscard]] std::string out() const { return contents_of(folder_ / "out"); }
  [[nodiscard]] std::string err() const { return contents_of(folder_ / "err"); }

 private:
  void reap(int options);

  TempFolder folder_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

Outcome run(Lines command, const Lines& environment = {});

}  // namespace weir::test
