// weir-sample FOLDER DAY HITS: writes one day of made-up traffic, as an agent would have.

#include <span>

#include "core/log.hpp"
#include "core/program.hpp"
#include "core/text.hpp"
#include "storage/file_system.hpp"
#include "storage/paths.hpp"
#include "tools/sample/traffic.hpp"

namespace weir::sample {
namespace {

constexpr std::uint64_t file_size = 128 << 20;
constexpr std::size_t write_size = 1 << 20;

ExitStatus run(std::span<char*> arguments) {
  log::configure(log::Style::command);
  const bool has_all = arguments.size() == 4;
  const auto day = has_all ? parse_day(arguments[2]) : std::nullopt;
  const auto hits = has_all ? parse_integer<std::uint32_t>(arguments[3]) : std::nullopt;
  if (!day || !hits) {
    throw UsageError("wrong arguments", "run as in: weir-sample /data/flux 2027-01-02 100000");
  }

  storage::FileSystem& files = storage::local_file_system();
  const std::string folder =
      storage::join(storage::to_local_path(arguments[1]), "reportTime=" + format_day(*day));
  storage::make_folders(files, folder);
  std::unique_ptr<storage::WritableFile> file;
  int file_count = 0;
  std::uint64_t written = 0;
  std::string pending;
  const auto flush = [&] {
    if (!file || written >= file_size) {
      file = files.create(storage::join(folder, fmt::format("Sample.{:04}", ++file_count)));
      written = 0;
    }
    file->append(pending);
    written += pending.size();
    pending.clear();
  };
  generate_day(*day, *hits, [&](std::string_view line) {
    if (pending.size() >= write_size) flush();
    pending.append(line) += '\n';
  });
  flush();
  return ExitStatus::done;
}

}  // namespace
}  // namespace weir::sample

int main(int argc, char** argv) {
  return weir::run_program([&] { return weir::sample::run(std::span(argv, argc)); });
}
