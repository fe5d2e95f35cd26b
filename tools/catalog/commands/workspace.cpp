#include "tools/catalog/commands/workspace.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/ranges.h>

#include "core/log.hpp"
#include "core/text.hpp"
#include "storage/paths.hpp"
#include "tools/catalog/days/writers.hpp"

namespace weir::catalog {
namespace {

using storage::FileLock;

constexpr std::string_view how_to_declare =
    "declare one with: weir-catalog nightly --location FOLDER";

Catalog open_catalog(const std::string& warehouse, const TableChoice& choice) {
  storage::FileSystem& files = storage::local_file_system();
  const std::string path = storage::join(warehouse, "catalog.sqlite");
  if (!files.stat(path)) {
    if (!choice.location) {
      throw UsageError(fmt::format("the warehouse {} has no table", warehouse),
                       std::string(how_to_declare));
    }
    storage::make_folders(files, warehouse);
  }
  return Catalog(path);
}

Table find_table(const std::vector<Table>& tables, const std::optional<TableName>& name) {
  const TableName wanted = name.value_or(tables.size() == 1 ? tables.front().name : TableName{});
  const auto found = std::ranges::find(tables, wanted, &Table::name);
  if (found != tables.end()) return *found;
  const auto names =
      tables | std::views::transform([](const Table& table) { return table.name.text(); });
  throw UsageError(fmt::format("there is no table '{}'", wanted.text()),
                   tables.empty()
                       ? std::string(how_to_declare)
                       : fmt::format("pass --table {}", fmt::join(names, " or --table ")));
}

Table declare_table(Catalog& catalog, const std::optional<TableName>& name,
                    const std::string& location) {
  const std::vector<Table> tables = catalog.tables();
  for (const Table& table : tables) {
    if (table.location == location && name.value_or(table.name) == table.name) return table;
  }
  storage::FileSystem& files = storage::local_file_system();
  const auto folder = files.stat(location);
  if (!folder || !folder->is_folder) {
    throw UsageError(
        fmt::format("{} is not a folder", printable(location)),
        "give the folder that holds the reportTime=... folders; an agent makes it when it starts");
  }
  if (to_lower(folder->name).starts_with("reporttime=")) {
    throw UsageError(fmt::format("{} is one day's folder", printable(location)),
                     "pass --location " + printable(storage::parent_of(location)));
  }
  const TableName wanted = name.value_or(TableName{});
  const auto namesake = std::ranges::find(tables, wanted, &Table::name);
  if (namesake != tables.end() && files.stat(namesake->location)) {
    throw UsageError(fmt::format("the table '{}' is at {}", wanted.text(), namesake->location),
                     "name another table with --table. To move this one, first move its folder");
  }
  log::info("{} the table {} at {}", namesake == tables.end() ? "declared" : "found", wanted.text(),
            location);
  return catalog.put_table(wanted, location);
}

}  // namespace

std::set<Day> Survey::days() const {
  std::set<Day> days;
  for (const auto& [day, name] : folders.names) days.insert(day);
  for (const auto& [day, entry] : registered) days.insert(day);
  return days;
}

Workspace::Workspace(Settings settings, const TableChoice& choice, const Clock& clock)
    : settings_(std::move(settings)),
      clock_(clock),
      catalog_(open_catalog(settings_.warehouse, choice)),
      table_(choice.location ? declare_table(catalog_, choice.name, *choice.location)
                             : find_table(catalog_.tables(), choice.name)),
      resources_{.table_files = storage::local_file_system(),
                 .warehouse_files = storage::local_file_system(),
                 .folder = storage::join(settings_.warehouse, fmt::format("_keys/{}", table_.id)),
                 .threads = settings_.threads,
                 .memory_limit = settings_.memory_limit} {
  // Hashes of addresses can be reversed by trying them all, so key files are not for other users.
  if (!resources_.warehouse_files.stat(resources_.folder)) {
    storage::make_private_folder(resources_.folder);
  }
}

Completeness Workspace::completeness() const {
  const Instant now = clock_.now();
  const bool is_default = table_.name == TableName{};
  return {find_writers(table_files(), table_.location), settings_.zone, settings_.settle, now,
          is_default ? "" : fmt::format("--table {} ", table_.name.text())};
}

Survey Workspace::survey() const {
  return {.folders = find_day_folders(table_files(), table_.location),
          .registered = catalog_.days(table_)};
}

DayFiles Workspace::files_of(Day day, const Survey& survey) const {
  const auto name = survey.folders.names.find(day);
  if (name == survey.folders.names.end()) return {};
  return DayFiles::list(table_files(), storage::join(table_.location, name->second), clock_.now());
}

Changes Workspace::changes_in(Day day, const DayFiles& files) const {
  return Changes::between(catalog_.counted_files(table_, day), files);
}

std::unique_ptr<FileLock> Workspace::lock_for_changes() const {
  auto lock = std::make_unique<FileLock>(lock_path("changing"));
  if (!lock->try_lock(FileLock::Mode::exclusive)) {
    log::info("waiting for another weir-catalog to finish with {}", table_.name.text());
    lock->lock(FileLock::Mode::exclusive);
  }
  return lock;
}

std::unique_ptr<FileLock> Workspace::lock_for_reading() const {
  auto lock = std::make_unique<FileLock>(lock_path("reading"));
  lock->lock(FileLock::Mode::shared);
  return lock;
}

void Workspace::delete_unused_key_files() const {
  FileLock readers(lock_path("reading"));
  if (!readers.try_lock(FileLock::Mode::exclusive)) return;  // The next run will.
  std::set<std::string> used;
  for (const auto& [day, entry] : catalog_.days(table_)) used.insert(entry.counted.key_file);
  for (const storage::FileInfo& file : resources_.warehouse_files.list(resources_.folder)) {
    if (!used.contains(file.name)) {
      resources_.warehouse_files.remove(storage::join(resources_.folder, file.name));
    }
  }
}

std::string Workspace::lock_path(std::string_view purpose) const {
  return fmt::format("{}.{}.lock", resources_.folder, purpose);
}

}  // namespace weir::catalog
