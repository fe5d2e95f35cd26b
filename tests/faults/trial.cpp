#include "tests/faults/trial.hpp"

#include <cerrno>
#include <set>
#include <stdexcept>

#include "storage/paths.hpp"

namespace weir::test {
namespace {

constexpr int script_length = 30;

void expect(bool holds, std::string_view promise, std::string_view subject) {
  if (!holds) throw std::logic_error(fmt::format("{}: {}", promise, printable(subject)));
}

Lines sorted_lines(const std::string& root, SimulatedDisk& disk) {
  Lines lines = published_lines(root, disk);
  std::ranges::sort(lines);
  return lines;
}

}  // namespace

Trial::Trial(unsigned scenario, std::uint64_t disk_seed) : disk_(disk_seed), script_(scenario) {
  agent_.journal_options.segment_size = scenario % 3 == 0 ? 4096 : 400;
  roots_ = scenario % 4 == 3 ? Lines{"/flux", "/tables/copy"} : Lines{"/flux"};
  for (const std::string& root : roots_) {
    const bool compressed = (scenario + wires_.size()) % 2 == 1;
    wires_.push_back(
        {.keys = fmt::format("hdfs.path = {}/reportTime=%Y-%m-%d/%{{site}}\nhdfs.rollCount = "
                             "{}\nhdfs.rollInterval = {}\n{}",
                             root, script_() % 6, 15 * (script_() % 3),
                             compressed ? "hdfs.codeC = snappy" : ""),
         .channel = fmt::format("c{}", wires_.size() + 1)});
  }
  disk_.before = [this](const SimulatedDisk::Operation& /*operation*/) { return inject(); };
}

void Trial::play(std::vector<Fault> faults) {
  faults_ = std::move(faults);
  for (int step = 0; step < script_length; ++step) {
    const std::uint64_t choice = script_();
    attempt([&] { take_step(choice); });
  }
  for (int tries = 0; !attempt([&] { stop(); }); ++tries) {
    expect(tries < 10, "the agent cannot start, or cannot stop", log_.take());
  }
  cut_power();
  quietly([&] {
    agent_.start(wires_);
    for (auto root = roots_.begin(); const agent::Drain& drain : agent_.channels().drains()) {
      check_table(*root, true);
      expect(sorted_lines(*root, disk_) == sorted_lines(roots_.front(), disk_),
             "channels got different events", *root);
      check_counts(drain.counts(), *root++);
    }
  });
  const std::string said = log_.take();
  expect(!said.contains("the checkpoint") && !said.contains("cannot find"), "a false alarm", said);
}

int Trial::inject() {
  if (quiet_) return 0;
  ++operations_;
  if (faults_.empty() || faults_.front().after-- > 0) return 0;
  last_fault_ = faults_.front().kind;
  faults_.erase(faults_.begin());
  if (last_fault_ != Fault::Kind::io_error) throw Crash();
  return EIO;
}

/// Starts the agent if need be, does the work, and returns whether both succeeded.
bool Trial::attempt(const std::function<void()>& work) {
  try {
    if (!running_) agent_.start(wires_);
    running_ = true;
    work();
    return true;
  } catch (const Crash&) {
    running_ = false;
    if (last_fault_ == Fault::Kind::power_cut) cut_power();
  } catch (const Error& error) {
    expect(error.cause().contains("Input/output error"), "a failure that no fault explains",
           error.cause());
  }
  return false;
}

void Trial::take_step(std::uint64_t choice) {
  const std::uint64_t kind = choice % 20;
  if (kind < 10) return send(choice / 20);
  if (kind == 19) return stop();
  clock_.advance(kind < 14 ? 1ms : 6s);
  agent_.drain();
}

void Trial::send(std::uint64_t choice) {
  std::mt19937_64 random(choice);
  for (std::uint64_t batches = 1 + (random() % 2); batches > 0; --batches) {
    Batch batch;
    batch.reset(clock_.now());
    std::vector<Sent*> events;
    for (std::uint64_t count = 1 + (random() % 3); count > 0; --count) {
      const std::string site = random() % 3 == 0 ? "b" : "a";
      // A rare large event reaches its file before any commit does.
      const std::string body =
          fmt::format("{}:{}", sent_.size(), std::string(random() % 150 == 0 ? 270'000 : 30, 'x'));
      batch.add(body, {{"site", site}});
      const std::string folder =
          fmt::format("reportTime={}/{}", format_day(TimeZone().day_of(clock_.now())), site);
      events.push_back(&(sent_[body] = {.time = clock_.now(), .folder = folder}));
    }
    agent_.append(batch, [events](bool stored) {
      for (Sent* event : events) event->answer = stored ? Answer::acknowledged : Answer::refused;
    });
  }
  agent_.channels().journal().commit();
}

void Trial::stop() {
  running_ = false;  // Even if it fails to stop well, it takes no more events.
  agent_.stop();
}

void Trial::cut_power() {
  ++power_cuts_;
  quietly([&] {
    disk_.cut_power();
    for (const std::string& root : roots_) check_table(root, false);
  });
}

void Trial::quietly(const std::function<void()>& work) {
  quiet_ = true;
  work();
  quiet_ = false;
}

/// What a reader of the table could see now.
void Trial::check_table(const std::string& root, bool is_the_end) {
  std::set<std::string> seen;
  for (const auto& [name, lines] : published_files(root, disk_)) {
    expect(!lines.empty(), "a published file is empty", name);
    for (const std::string& line : lines) {
      const auto event = sent_.find(line);
      expect(event != sent_.end(), "a line was never sent", line);
      expect(event->second.answer != Answer::refused, "a refused event was stored", line);
      expect(event->second.folder == storage::parent_of(name), "an event is in the wrong folder",
             line);
      expect(seen.insert(line).second, "an event was stored twice", line);
    }
  }
  const auto records = storage::read_writer_records(disk_, root);
  expect(records.size() <= 1, "the writer changed its identity", root);
  for (const auto& [body, event] : sent_) {
    if (event.answer != Answer::acknowledged || seen.contains(body)) continue;
    expect(!is_the_end, "an acknowledged event was lost", body);
    expect(!records.empty() && !records[0].stopped && records[0].mark <= event.time,
           "a day could be taken without an event", body);
  }
  for (const std::string& name : hidden_files(root, disk_)) {
    expect(!is_the_end, "an open file was left behind", name);
  }
}

void Trial::check_counts(const ChannelCounts& counts, const std::string& root) {
  expect(counts.published == published_lines(root, disk_).size() && counts.pending() == 0,
         "the counters do not balance",
         fmt::format("{} stored, {} published", counts.stored, counts.published));
}

}  // namespace weir::test
