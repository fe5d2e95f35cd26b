#pragma once

#include <cstdint>
#include <string>

#include "storage/descriptor.hpp"

namespace weir::storage {

/// A lock between processes on a local file. It ends with this object or with the process.
class FileLock {
 public:
  enum class Mode : std::uint8_t { shared, exclusive };

  /// Creates the file if need be, but does not lock it.
  explicit FileLock(const std::string& path) : file_(path, O_RDONLY | O_CREAT) {}

  [[nodiscard]] bool try_lock(Mode mode);
  void lock(Mode mode);

 private:
  Descriptor file_;
};

/// Makes a local folder that only this user can enter, and returns its path. A folder that already
/// holds something may serve others too, and is left as it is.
std::string make_private_folder(std::string path);

}  // namespace weir::storage
