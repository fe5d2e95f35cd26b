#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace weir {

/// A failure, worded for an operator who cannot see the source: the cause names the place.
class Error : public std::runtime_error {
 public:
  explicit Error(std::string cause, std::string fix = {})
      : std::runtime_error(fix.empty() ? cause : cause + "\n  fix: " + fix),
        cause_(std::move(cause)),
        fix_(std::move(fix)) {}

  [[nodiscard]] const std::string& cause() const { return cause_; }
  [[nodiscard]] const std::string& fix() const { return fix_; }

 private:
  std::string cause_;
  std::string fix_;
};

/// The command line or the configuration is wrong, so trying again unchanged cannot help.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace weir
