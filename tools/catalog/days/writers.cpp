#include "tools/catalog/days/writers.hpp"

#include <algorithm>

#include <fnmatch.h>

#include "core/text.hpp"
#include "storage/paths.hpp"

namespace weir::catalog {
namespace {

/// Whether some of the folders that `pattern` stands for lie inside `folder`.
bool leads_into(std::string_view pattern, std::string_view folder) {
  const auto wanted = split(folder, "/");
  const auto segments = split(pattern, "/");
  const auto matches = [](std::string_view name, std::string_view segment) {
    return ::fnmatch(std::string(segment).c_str(), std::string(name).c_str(), 0) == 0;
  };
  return std::ranges::mismatch(wanted, segments, matches).in1 == wanted.end();
}

}  // namespace

std::vector<std::string> possible_roots(const std::string& location) {
  std::vector roots{location};
  while (storage::parent_of(roots.back()) != roots.back()) {
    roots.push_back(storage::parent_of(roots.back()));
  }
  return roots;
}

std::vector<storage::WriterRecord> find_writers(storage::FileSystem& files,
                                                const std::string& location) {
  std::vector<storage::WriterRecord> writers;
  for (const std::string& root : possible_roots(location)) {
    for (storage::WriterRecord& record : storage::read_writer_records(files, root)) {
      const bool writes_days =
          root == location || to_lower(record.folders).contains("/reporttime=");
      if (writes_days && leads_into(record.folders, location.substr(root.size()))) {
        writers.push_back(std::move(record));
      }
    }
  }
  return writers;
}

bool is_silent(const storage::WriterRecord& writer, Instant now) {
  return !writer.stopped && now - writer.updated > std::chrono::minutes(1);
}

}  // namespace weir::catalog
