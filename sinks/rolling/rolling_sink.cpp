// The `hdfs` sink: sorts events into buckets by their expanded path, one open file to a bucket.

#include <algorithm>
#include <set>
#include <unordered_map>

#include <fmt/format.h>

#include "core/text.hpp"
#include "sinks/registry.hpp"
#include "sinks/rolling/ledger.hpp"
#include "sinks/rolling/mark_keeper.hpp"
#include "sinks/rolling/open_file.hpp"
#include "storage/paths.hpp"

namespace weir::sinks {
namespace {

/// How long a bucket whose time has passed stays open for stragglers.
constexpr Millis straggler_wait = std::chrono::seconds(5);

/// The `timestamp` header if it is a time from 1973 to 9999; earlier means it is in seconds.
Instant stated_time(const Event& event, Instant otherwise) {
  const auto millis = parse_integer<std::int64_t>(event.header("timestamp").value_or(""));
  const bool usable = millis && *millis >= 100'000'000'000 && *millis < 253'402'214'400'000;
  return usable ? Instant(Millis(*millis)) : otherwise;
}

class RollingSink final : public Sink {
 public:
  RollingSink(RollingOptions options, const Context& context)
      : options_(std::move(options)),
        context_(context),
        expander_(options_.stem, options_.zone, options_.rounding),
        mark_keeper_(context, options_) {}

  [[nodiscard]] std::string describe() const override {
    return fmt::format("{} ({})", options_.path_as_written, options_.zone.name());
  }

  void restore(std::string_view state) override {
    buckets_.clear();
    ready_folders_.clear();
    unsynced_folders_.clear();
    ledger_ = state.empty() ? Ledger{.writer_id = random_id(), .root = options_.root}
                            : Ledger::decode(state);
    ledger_.recover_files(context_);
    if (ledger_.root != options_.root) {
      ledger_.publish_files(context_);
      storage::remove_writer_record(context_.files, ledger_.root, ledger_.writer_id);
      ledger_.root = options_.root;
    }
  }

  void write(const BatchView& batch) override {
    const Millis uptime = context_.clock.uptime();
    // Events without headers of their own all go to one bucket, which is looked up once.
    bool reusable = false;
    auto bucket = buckets_.end();
    Instant time;
    for (const Event& event : batch) {
      if (!reusable || !event.own_headers.empty()) {
        time = options_.use_arrival_time ? batch.arrived : stated_time(event, batch.arrived);
        bucket = bucket_for(event, time);
        reusable = event.own_headers.empty();
      }
      OpenFile& file = bucket->second.file;
      file.add(event.body, time, uptime);
      if (const std::string_view rule = file.limit_reached(options_.roll); !rule.empty()) {
        finish(bucket, rule);
        reusable = false;
      }
    }
  }

  bool tick(const Progress& progress) override {
    const Millis uptime = context_.clock.uptime();
    for (auto bucket = buckets_.begin(); bucket != buckets_.end();) {
      const std::string_view reason = reason_to_finish(bucket->second, progress, uptime);
      bucket = reason.empty() ? std::next(bucket) : finish(bucket, reason);
    }
    if (!ledger_.files.empty()) return true;
    update_mark(progress);
    return false;
  }

  SinkState prepare() override {
    Ledger ledger = ledger_;
    for (auto& [stem, bucket] : buckets_) {
      bucket.file.sync();
      ledger.files.push_back(bucket.file.entry());
    }
    for (const std::string& folder : unsynced_folders_) context_.files.sync_folder(folder);
    unsynced_folders_.clear();
    return {.data = ledger.encode(), .holds_events = !ledger.files.empty()};
  }

  void publish(const Progress& progress) override {
    ledger_.publish_files(context_);
    update_mark(progress);
    if (ready_folders_.size() > 2 * options_.roll.max_open_files) ready_folders_.clear();
  }

 private:
  struct Bucket {
    OpenFile file;
    Instant period_end;
  };
  using Buckets = std::unordered_map<std::string, Bucket>;

  Buckets::iterator bucket_for(const Event& event, Instant time) {
    const std::string& stem = expander_.expand(event, time);
    auto bucket = buckets_.find(stem);
    if (bucket == buckets_.end()) bucket = open_bucket(stem);
    bucket->second.period_end = std::max(bucket->second.period_end, expander_.period_end());
    return bucket;
  }

  Buckets::iterator open_bucket(const std::string& stem) {
    if (buckets_.size() >= options_.roll.max_open_files) {
      const auto last_write = [](const auto& entry) { return entry.second.file.written_at(); };
      finish(std::ranges::min_element(buckets_, {}, last_write), "maxOpenFiles");
    }
    const std::string path = storage::join(options_.root, stem);
    const std::string folder = storage::parent_of(path);
    make_ready(folder);
    ledger_.last_file_number =
        std::max(ledger_.last_file_number + 1, context_.clock.now().time_since_epoch().count());
    const std::string name = fmt::format("{}.{}", storage::name_of(path), ledger_.last_file_number);
    const FileStyle& style = options_.style;
    UnpublishedFile entry{
        .hidden_path = storage::join(
            folder, style.in_use_prefix + name + open_tag() + style.suffix + style.in_use_suffix),
        .final_path = storage::join(
            folder, name + storage::published_file_tag(ledger_.writer_id) + style.suffix)};
    unsynced_folders_.insert(folder);
    Bucket bucket{.file =
                      OpenFile(context_.files, std::move(entry), style, context_.clock.uptime())};
    return buckets_.emplace(stem, std::move(bucket)).first;
  }

  /// Makes the folder, and on first use clears it of files that were opened after the restored
  /// state. Their events are replayed, which is what brings the sink here again.
  void make_ready(const std::string& folder) {
    if (!ready_folders_.contains(folder) || !context_.files.stat(folder)) {
      storage::make_folders(context_.files, folder);
    }
    if (!ready_folders_.insert(folder).second) return;
    for (const storage::FileInfo& file : context_.files.list(folder)) {
      if (storage::is_hidden(file.name) && file.name.contains(open_tag()) &&
          !is_in_use(file.name)) {
        context_.files.remove(storage::join(folder, file.name));
      }
    }
  }

  [[nodiscard]] bool is_in_use(std::string_view name) const {
    const auto has_name = [&](const UnpublishedFile& file) {
      return storage::name_of(file.hidden_path) == name;
    };
    return std::ranges::any_of(ledger_.files, has_name) ||
           std::ranges::any_of(
               buckets_, [&](const auto& entry) { return has_name(entry.second.file.entry()); });
  }

  [[nodiscard]] std::string_view reason_to_finish(const Bucket& bucket, const Progress& progress,
                                                  Millis uptime) const {
    const auto exceeds = [](Millis age, Millis limit) { return limit > Millis(0) && age >= limit; };
    const Millis idle = uptime - bucket.file.written_at();
    if (progress.stopping) return "agent stopping";
    if (exceeds(uptime - bucket.file.opened_at(), options_.roll.interval)) return "rollInterval";
    if (exceeds(idle, options_.roll.idle_timeout)) return "idleTimeout";
    if (idle >= straggler_wait && bucket.period_end <= progress.horizon)
      return "its time has passed";
    return {};
  }

  Buckets::iterator finish(Buckets::iterator bucket, std::string_view reason) {
    bucket->second.file.sync();
    ledger_.files.push_back(bucket->second.file.entry());
    ledger_.files.back().finished_because = reason;
    return buckets_.erase(bucket);
  }

  /// Requires every finished file to have been published.
  void update_mark(const Progress& progress) {
    Instant mark = progress.horizon;
    for (const auto& [stem, bucket] : buckets_)
      mark = std::min(mark, bucket.file.entry().oldest_event);
    mark_keeper_.update(ledger_.writer_id, mark,
                        progress.stopping && progress.caught_up && buckets_.empty());
  }

  [[nodiscard]] std::string open_tag() const { return storage::open_file_tag(ledger_.writer_id); }

  RollingOptions options_;
  Context context_;
  PathExpander expander_;
  MarkKeeper mark_keeper_;
  Ledger ledger_;  ///< Its files are the finished ones; open ones are in `buckets_`.
  Buckets buckets_;
  std::set<std::string> ready_folders_;
  std::set<std::string> unsynced_folders_;
};

}  // namespace

std::unique_ptr<Sink> make_rolling_sink(config::Section& keys, const Context& context) {
  return std::make_unique<RollingSink>(RollingOptions::read(keys), context);
}

void wind_up_rolling_sink(std::string_view state, const Context& context) {
  Ledger ledger = Ledger::decode(state);
  ledger.recover_files(context);
  ledger.publish_files(context);
  storage::remove_writer_record(context.files, ledger.root, ledger.writer_id);
}

}  // namespace weir::sinks
