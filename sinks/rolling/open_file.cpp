#include "sinks/rolling/open_file.hpp"

#include <algorithm>
#include <utility>

#include "core/log.hpp"
#include "core/text.hpp"
#include "storage/paths.hpp"

namespace weir::sinks {
namespace {

constexpr std::size_t flush_size = 256 << 10;

}  // namespace

OpenFile::OpenFile(storage::FileSystem& files, UnpublishedFile entry, const FileStyle& style,
                   Millis uptime)
    : files_(files),
      style_(style),
      entry_(std::move(entry)),
      file_(files.create(entry_.hidden_path)),
      opened_at_(uptime),
      written_at_(uptime) {}

void OpenFile::add(std::string_view body, Instant event_time, Millis uptime) {
  buffer_ += body;
  if (style_.append_newline) buffer_ += '\n';
  body_bytes_ += std::ssize(body);
  ++entry_.events;
  entry_.oldest_event = std::min(entry_.oldest_event, event_time);
  written_at_ = uptime;
  if (buffer_.size() >= flush_size) flush();
}

void OpenFile::sync() {
  keep_in_place();
  if (synced_events_ == entry_.events) return;
  flush();
  buffer_.shrink_to_fit();  // There may be thousands of open files.
  file_->sync();
  synced_events_ = entry_.events;
}

std::string_view OpenFile::limit_reached(const RollRules& rules) const {
  if (rules.size > 0 && body_bytes_ >= rules.size) return "rollSize";
  if (rules.count > 0 && std::cmp_greater_equal(entry_.events, rules.count)) return "rollCount";
  return {};
}

void OpenFile::keep_in_place() {
  if (file_->is_still_at_its_path()) return;
  const std::string folder = storage::parent_of(entry_.hidden_path);
  storage::make_folders(files_, folder);
  auto copy = files_.create(entry_.hidden_path);
  std::string piece(flush_size, '\0');
  for (std::uint64_t at = 0; at < entry_.size; at += piece.size()) {
    copy->append(std::string_view(piece).substr(0, file_->read(at, piece)));
  }
  copy->sync();
  files_.sync_folder(folder);
  file_ = std::move(copy);
  log::warning("{} was deleted or replaced while it was open, and has been written again",
               printable(entry_.hidden_path));
}

void OpenFile::flush() {
  std::string compressed;
  if (style_.codec != nullptr) style_.codec->compress(buffer_, compressed);
  const std::string_view data = style_.codec != nullptr ? compressed : buffer_;
  file_->append(data);
  entry_.size += data.size();
  buffer_.clear();
}

}  // namespace weir::sinks
