#include "sinks/rolling/mark_keeper.hpp"

#include "core/host.hpp"

namespace weir::sinks {
namespace {

constexpr Millis heartbeat = std::chrono::seconds(5);

}  // namespace

MarkKeeper::MarkKeeper(Context context, const RollingOptions& options)
    : context_(std::move(context)),
      root_(options.root),
      record_{.host = host_name(),
              .sink = context_.name,
              .data_folder = context_.data_folder,
              .folders = options.stem.folder_pattern(),
              .zone = options.zone,
              .started = context_.clock.now()} {}

void MarkKeeper::update(const std::string& writer_id, Instant mark, bool stopped) {
  const Millis uptime = context_.clock.uptime();
  if (written_at_ && uptime - *written_at_ < heartbeat && stopped == record_.stopped &&
      record_.zone.day_of(mark) == record_.zone.day_of(record_.mark)) {
    return;
  }
  storage::WriterRecord record = record_;
  record.id = writer_id;
  record.updated = context_.clock.now();
  record.mark = mark;
  record.stopped = stopped;
  if (!written_at_) {
    for (const auto& other : storage::read_writer_records(context_.files, root_)) {
      if (other.id != writer_id) storage::require_same_zone(record, other, record.updated);
    }
  }
  storage::write_writer_record(context_.files, root_, record);
  record_ = std::move(record);
  written_at_ = uptime;
}

}  // namespace weir::sinks
