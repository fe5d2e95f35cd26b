#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sinks/registry.hpp"

namespace weir::sinks {

/// A file that readers cannot see yet.
struct UnpublishedFile {
  std::string hidden_path;
  std::string final_path;
  std::uint64_t size = 0;  ///< Bytes on disk.
  std::uint64_t events = 0;
  Instant oldest_event = Instant::max();
  std::string finished_because;  ///< Empty while it is open.
};

/// What a rolling sink keeps in its channel's checkpoint.
struct Ledger {
  std::string writer_id;
  std::string root;
  std::int64_t last_file_number = 0;
  std::vector<UnpublishedFile> files;

  /// Files that were not where they were left. They may come back, as when a disk is mounted.
  std::vector<UnpublishedFile> missing;

  [[nodiscard]] std::string encode() const;
  [[nodiscard]] static Ledger decode(std::string_view state);

  /// Cuts each file back to its recorded size and counts it finished. One that is not in its place
  /// is also looked for under `new_root`, in case the table has been moved there.
  void recover_files(const Context& context, const std::string& new_root);

  /// Durably gives all the files their final names, and forgets them.
  void publish_files(const Context& context);
};

}  // namespace weir::sinks
