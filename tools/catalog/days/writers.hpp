#pragma once

#include <string>
#include <vector>

#include "storage/writer_record.hpp"

namespace weir::catalog {

/// A table's location and the folders above it, nearest first. A writer keeps its record in one
/// of the latter if its path has an escape above the days, as in /data/%{site}/reportTime=...
[[nodiscard]] std::vector<std::string> possible_roots(const std::string& location);

/// The records of the sinks that write the table at `location`.
[[nodiscard]] std::vector<storage::WriterRecord> find_writers(storage::FileSystem& files,
                                                              const std::string& location);

/// Whether it should be running, but its record has not changed for a minute.
[[nodiscard]] bool is_silent(const storage::WriterRecord& writer, Instant now);

}  // namespace weir::catalog
