#include "tools/catalog/metrics/key_file.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/bytes.hpp"
#include "core/text.hpp"
#include "storage/format.hpp"
#include "storage/paths.hpp"

namespace weir::catalog {
namespace {

// The file is runs of keys, then a sealed directory of them, then that directory's size.
constexpr storage::Format directory_format{.tag = "WEIRKEYS", .version = 1};
constexpr std::size_t run_count = key_kind_count * 2 * partition_count;

/// Neighbouring runs are read together up to this many keys.
constexpr std::size_t keys_per_read = 16 << 10;

std::size_t index_of(KeyKind kind, Age age, std::size_t partition) {
  const std::size_t section = (std::to_underlying(kind) * 2U) + std::to_underlying(age);
  return (section * partition_count) + partition;
}

std::string_view bytes_of(std::span<const Key> keys) {
  return {reinterpret_cast<const char*>(keys.data()), keys.size_bytes()};
}

}  // namespace

KeyFile::KeyFile(storage::FileSystem& files, std::string path)
    : files_(&files), path_(std::move(path)) {
  const auto found = files.stat(path_);
  std::string sealed(sizeof(std::uint32_t), '\0');
  if (!found || found->size < sealed.size()) refuse();
  const auto file = files.open(path_);
  const std::uint64_t directory_end = found->size - sealed.size();
  file->read(directory_end, sealed);
  const auto size = bytes::load<std::uint32_t>(sealed.data());
  if (size > directory_end) refuse();
  sealed.resize(size);
  file->read(directory_end - size, sealed);
  const auto directory = directory_format.unseal(sealed, path_);
  if (!directory) refuse();
  bytes::Reader reader(*directory);
  runs_.resize(run_count);
  for (KeyRun& run : runs_) {
    run = {.offset = reader.get<std::uint64_t>(),
           .count = reader.get<std::uint32_t>(),
           .checksum = reader.get<std::uint32_t>()};
  }
}

std::uint64_t KeyFile::size() const {
  std::uint64_t keys = 0;
  for (const KeyRun& run : runs_) keys += run.count;
  return keys / key_kind_count;
}

void KeyFile::read(KeyKind kind, PartitionRange range, const KeyVisitor& visit) const {
  read(kind, Age::fresh, range, visit);
  read(kind, Age::returning, range, visit);
}

void KeyFile::read(KeyKind kind, Age age, PartitionRange range, const KeyVisitor& visit) const {
  // Opened anew each time: years of days would otherwise use up the process's descriptors.
  const auto file = files_->open(path_);
  thread_local std::vector<Key> buffer;
  auto runs = std::span(runs_).subspan(index_of(kind, age, range.first), range.end - range.first);
  while (!runs.empty()) {
    const std::uint64_t offset = runs.front().offset;
    std::size_t taken = 0;
    std::size_t count = 0;
    while (taken < runs.size() && count < keys_per_read &&
           runs[taken].offset == offset + (count * sizeof(Key))) {
      count += runs[taken++].count;
    }
    buffer.resize(std::max(buffer.size(), count));
    const std::span keys(buffer.data(), count);
    if (file->read(offset, {reinterpret_cast<char*>(keys.data()), keys.size_bytes()}) <
        keys.size_bytes()) {
      refuse();
    }
    for (const KeyRun& run : runs.first(taken)) {
      const auto own = keys.subspan((run.offset - offset) / sizeof(Key), run.count);
      if (storage::checksum(bytes_of(own)) != run.checksum) refuse();
    }
    visit(keys);
    runs = runs.subspan(taken);
  }
}

void KeyFile::refuse() const {
  throw Error(fmt::format("the key file {} is missing or damaged", path_),
              fmt::format("restore it, or run: weir-catalog nightly --redo {0}. If that day's logs "
                          "are gone, run: weir-catalog partitions --drop {0}",
                          split_once(storage::name_of(path_), '.').first));
}

KeyFileWriter::KeyFileWriter(storage::FileSystem& files, std::string path)
    : files_(files), path_(std::move(path)), file_(files.create(path_)), runs_(run_count) {}

void KeyFileWriter::add(KeyKind kind, Age age, std::size_t first,
                        std::span<const std::vector<Key>> partitions) {
  std::string joined;
  const auto runs = std::span(runs_).subspan(index_of(kind, age, first), partitions.size());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    runs[i] = {.offset = joined.size(),
               .count = static_cast<std::uint32_t>(partitions[i].size()),
               .checksum = storage::checksum(bytes_of(partitions[i]))};
    joined += bytes_of(partitions[i]);
  }
  const std::scoped_lock lock(mutex_);
  for (KeyRun& run : runs) run.offset += size_;
  file_->append(joined);
  size_ += joined.size();
}

void KeyFileWriter::finish() {
  std::string directory;
  for (const KeyRun& run : runs_) {
    bytes::put(directory, run.offset);
    bytes::put(directory, run.count);
    bytes::put(directory, run.checksum);
  }
  std::string sealed = directory_format.seal(directory);
  bytes::put(sealed, static_cast<std::uint32_t>(sealed.size()));
  file_->append(sealed);
  file_->sync();
  files_.sync_folder(storage::parent_of(path_));
}

}  // namespace weir::catalog
