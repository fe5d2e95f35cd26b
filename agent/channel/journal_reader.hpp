#pragma once

#include <optional>

#include "agent/channel/journal.hpp"

namespace weir::agent {

/// A cursor over the journal's synced records. It reports damage, keeps the damaged bytes aside,
/// and goes on with the next intact record.
class JournalReader {
 public:
  JournalReader(const Journal& journal, Position position)
      : journal_(journal), position_(position) {}

  /// The next record, or null if there is none yet. Valid until `pop` or `seek`.
  [[nodiscard]] const Record* peek();

  /// Moves past the record that `peek` gave.
  void pop();

  void seek(Position position);
  [[nodiscard]] Position position() const { return position_; }

 private:
  void read_or_skip();
  void skip_missing(Position next);

  const Journal& journal_;
  Position position_;
  std::optional<SegmentFile> file_;
  std::optional<Record> next_;
};

}  // namespace weir::agent
