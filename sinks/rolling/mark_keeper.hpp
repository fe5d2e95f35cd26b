#pragma once

#include <optional>
#include <string>

#include "sinks/registry.hpp"
#include "sinks/rolling/options.hpp"
#include "storage/writer_record.hpp"

namespace weir::sinks {

/// Keeps a sink's writer record current, writing it no more often than readers need.
class MarkKeeper {
 public:
  MarkKeeper(Context context, const RollingOptions& options);

  /// The first call throws UsageError if the table's other writers use another time zone.
  void update(const std::string& writer_id, Instant mark, bool stopped);

 private:
  Context context_;
  std::string root_;
  storage::WriterRecord record_;  ///< As last written.
  std::optional<Millis> written_at_;
};

}  // namespace weir::sinks
