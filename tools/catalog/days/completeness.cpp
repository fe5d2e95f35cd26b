#include "tools/catalog/days/completeness.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "tools/catalog/days/writers.hpp"

namespace weir::catalog {
namespace {

TimeZone choose_zone(const std::vector<storage::WriterRecord>& writers,
                     const std::optional<TimeZone>& configured, Instant now) {
  if (writers.empty()) return configured ? *configured : TimeZone::of_process();
  const storage::WriterRecord& first = writers.front();
  for (const storage::WriterRecord& other : writers) storage::require_same_zone(first, other, now);
  if (configured && !configured->agrees_with(first.zone, now)) {
    throw UsageError(fmt::format("timeZone is {}, but {} uses {}", configured->name(),
                                 first.describe(), first.zone.name()),
                     "remove timeZone from the catalog's file, or change the sink's hdfs.timeZone");
  }
  return first.zone;
}

}  // namespace

Completeness::Completeness(std::vector<storage::WriterRecord> writers,
                           const std::optional<TimeZone>& zone, Millis settle, Instant now,
                           std::string table_option)
    : writers_(std::move(writers)),
      zone_(choose_zone(writers_, zone, now)),
      settle_(settle),
      now_(now),
      table_option_(std::move(table_option)) {}

std::optional<Hold> Completeness::hold_on(Day day, const DayFiles& files) const {
  const Instant end = zone_.end_of(day);
  for (const storage::WriterRecord& writer : writers_) {
    if (writer.stopped || writer.mark >= end) continue;
    const bool silent = is_silent(writer, now_);
    return Hold{
        fmt::format("{} has published only up to {}{}", writer.describe(),
                    zone_.format(writer.mark),
                    silent ? ", and has been silent since " + zone_.format(writer.updated) : ""),
        fmt::format("{}. If it is gone for good, run: weir-catalog writers {}--retire {}",
                    silent ? "start its agent" : "wait for it", table_option_,
                    printable(writer.id))};
  }
  if (!files.being_written.empty()) {
    return Hold{"another program is writing " + name_some(files.being_written),
                "let it finish. A .tmp file that stays unchanged for 24 hours is read as it is"};
  }
  if (now_ < end + settle_) {
    return Hold{"it is settling until " + zone_.format(end + settle_),
                "run again then, or pass --wait"};
  }
  return std::nullopt;
}

std::set<Day> Completeness::awaited_days() const {
  std::set<Day> days;
  for (const storage::WriterRecord& writer : writers_) {
    const Day day = zone_.day_of(writer.mark);
    if (!writer.stopped && day < today()) days.insert(day);
  }
  return days;
}

bool Completeness::ran_throughout(const storage::WriterRecord& writer, Day day) const {
  return writer.started <= zone_.start_of(day) && writer.mark >= zone_.end_of(day);
}

}  // namespace weir::catalog
