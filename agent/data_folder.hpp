#pragma once

#include <string>
#include <vector>

#include "storage/file_lock.hpp"

namespace weir::agent {

/// One agent's hold on the folder that has its journal and checkpoints.
class DataFolder {
 public:
  /// Makes the folder, private to this user, and locks it. Throws if another agent has it.
  explicit DataFolder(std::string path);

  /// Records whose folder this is. Nearly every configuration calls its agent a1, so it throws
  /// UsageError if `has_backlog` and the folder was last used with a different file.
  void claim(const std::vector<std::string>& config_files, bool has_backlog) const;

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
  storage::FileLock lock_;
};

}  // namespace weir::agent
