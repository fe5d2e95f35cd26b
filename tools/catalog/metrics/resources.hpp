#pragma once

#include <cstdint>
#include <string>

#include "storage/file_system.hpp"

namespace weir::catalog {

/// What counting a table's days may use.
struct Resources {
  storage::FileSystem& table_files;
  storage::FileSystem& warehouse_files;
  std::string folder;  ///< For the table's key files, and for what spills from memory.
  unsigned threads = 1;
  std::uint64_t memory_limit = 0;
};

}  // namespace weir::catalog
