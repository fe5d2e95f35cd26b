#include "agent/channel/journal_reader.hpp"

#include "core/text.hpp"

namespace weir::agent {

const Record* JournalReader::peek() {
  while (!next_ && position_ < journal_.end()) read_or_skip();
  return next_ ? &*next_ : nullptr;
}

void JournalReader::pop() {
  position_ = next_.value().end;
  next_.reset();
}

void JournalReader::seek(Position position) {
  position_ = position;
  next_.reset();
  file_.reset();
}

void JournalReader::skip_missing(Position next) {
  log::error("the journal's files from position {} to {} have been removed", position_, next);
  position_ = next;
}

void JournalReader::read_or_skip() {
  if (!file_ || position_ >= file_->segment().end) {
    const Position end = journal_.end();
    const Segment segment = journal_.segment_at(position_).value_or(Segment{.start = end});
    if (position_ < segment.start) return skip_missing(segment.start);
    if (!file_ || file_->segment().start != segment.start) {
      if (!journal_.files().stat(segment.path)) return skip_missing(segment.end);
      file_.emplace(journal_.files(), segment);
    }
    file_->extend_to(segment.end);
  }
  next_ = file_->record_at(position_);
  if (next_) return;

  const Segment& segment = file_->segment();
  const Position intact = file_->next_intact(position_);
  log::error("{} is damaged at offset {}; {} are skipped, and kept in {}", segment.path,
             segment.offset_of(position_), plural(intact - position_, "byte"),
             file_->set_aside(position_, intact));
  position_ = intact;
}

}  // namespace weir::agent
