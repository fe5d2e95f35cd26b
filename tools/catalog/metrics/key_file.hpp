#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "storage/file_system.hpp"
#include "tools/catalog/metrics/key_source.hpp"

namespace weir::catalog {

/// Whether a key first appeared on its file's day. Between them, the fresh keys of all earlier
/// days hold every key ever seen, each once.
enum class Age : std::uint8_t { fresh, returning };

/// Where a key file keeps the keys of one kind, age and partition.
struct KeyRun {
  std::uint64_t offset = 0;
  std::uint32_t count = 0;
  std::uint32_t checksum = 0;
};

/// A day's distinct visitors and addresses, hashed. It outlives the day's logs.
class KeyFile final : public KeySource {
 public:
  /// Throws if it is missing or damaged; so does reading it.
  KeyFile(storage::FileSystem& files, std::string path);

  [[nodiscard]] std::uint64_t size() const override;
  void read(KeyKind kind, PartitionRange range, const KeyVisitor& visit) const override;
  void read(KeyKind kind, Age age, PartitionRange range, const KeyVisitor& visit) const;

 private:
  [[noreturn]] void refuse() const;

  storage::FileSystem* files_;
  std::string path_;
  std::vector<KeyRun> runs_;
};

class KeyFileWriter {
 public:
  KeyFileWriter(storage::FileSystem& files, std::string path);

  /// Adds the keys of consecutive partitions, from `first` on. Thread-safe.
  void add(KeyKind kind, Age age, std::size_t first, std::span<const std::vector<Key>> partitions);

  /// Makes the file whole and durable.
  void finish();

 private:
  storage::FileSystem& files_;
  std::string path_;
  std::mutex mutex_;
  std::unique_ptr<storage::WritableFile> file_;
  std::uint64_t size_ = 0;
  std::vector<KeyRun> runs_;
};

}  // namespace weir::catalog
