#include "tools/catalog/metastore/catalog.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "storage/format.hpp"
#include "storage/hit_row.hpp"

namespace weir::catalog {
namespace {

constexpr std::int64_t format_version = 1;

// The columns of `days` from `pv` on are in the order of Figures::for_each.
constexpr std::string_view schema = R"(
  CREATE TABLE tables (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    database TEXT NOT NULL,
    name TEXT NOT NULL,
    location TEXT NOT NULL,
    UNIQUE (database, name));
  CREATE TABLE partitions (
    id INTEGER PRIMARY KEY,
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    name TEXT NOT NULL,
    folder TEXT NOT NULL,
    UNIQUE (table_id, name));
  CREATE TABLE days (
    partition_id INTEGER PRIMARY KEY REFERENCES partitions ON DELETE CASCADE,
    complete INTEGER NOT NULL,
    key_file TEXT NOT NULL,
    history TEXT NOT NULL,
    pv INTEGER NOT NULL, uv INTEGER NOT NULL, vv INTEGER NOT NULL, br TEXT,
    new_ip INTEGER NOT NULL, new_cust INTEGER NOT NULL,
    avg_time TEXT, avg_deep TEXT, avg_deep_visitor TEXT,
    repaired INTEGER NOT NULL, incomplete INTEGER NOT NULL);
  CREATE TABLE counted_files (
    partition_id INTEGER NOT NULL REFERENCES partitions ON DELETE CASCADE,
    name TEXT NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    PRIMARY KEY (partition_id, name)) WITHOUT ROWID;
)";

/// As Hive names it.
std::string partition_name(Day day) {
  return fmt::format("{}={}", to_lower(storage::hit_row::partition_key), format_day(day));
}

/// Runs a statement that yields one integer.
std::int64_t integer_from(sqlite::Statement& statement) {
  std::int64_t value = 0;
  while (statement.next()) statement.read(value);
  return value;
}

}  // namespace

TableName TableName::parse(std::string_view text) {
  const std::string lower = to_lower(text);
  const auto [first, second] = split_once(lower, '.');
  TableName parsed{.name = std::string(first)};
  if (lower.contains('.')) parsed = {.database = std::string(first), .name = std::string(second)};
  const auto is_identifier = [](std::string_view word) {
    return !word.empty() && word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") ==
                                std::string_view::npos;
  };
  if (!is_identifier(parsed.database) || !is_identifier(parsed.name)) {
    throw UsageError(fmt::format("'{}' is not a table's name", printable(text)),
                     "write table or db.table, using letters, digits and _");
  }
  return parsed;
}

std::string TableName::text() const { return database == "default" ? name : database + "." + name; }

Catalog::Catalog(const std::string& path) : database_(path) {
  auto read_version = database_.prepare("PRAGMA user_version");
  const std::int64_t version = integer_from(read_version);
  storage::refuse_newer_version(path, version, format_version);
  if (version == format_version) return;
  database_.in_transaction([&] {
    const bool made_meanwhile = integer_from(read_version) != 0;
    if (!made_meanwhile) {
      database_.execute(fmt::format("{} PRAGMA user_version = {}", schema, format_version));
    }
  });
}

std::vector<Table> Catalog::tables() const {
  std::vector<Table> tables;
  for (auto rows = database_.prepare("SELECT id, database, name, location FROM tables ORDER BY id");
       rows.next();) {
    Table& table = tables.emplace_back();
    rows.read(table.id, table.name.database, table.name.name, table.location);
  }
  return tables;
}

Table Catalog::put_table(const TableName& name, const std::string& location) {
  auto upsert = database_.prepare(
      "INSERT INTO tables (database, name, location) VALUES (?, ?, ?)"
      " ON CONFLICT DO UPDATE SET location = excluded.location RETURNING id");
  return {.id = integer_from(upsert.bind(name.database, name.name, location)),
          .name = name,
          .location = location};
}

std::map<Day, RegisteredDay> Catalog::days(const Table& table) const {
  auto rows = database_.prepare(
      "SELECT name, folder, days.* FROM partitions JOIN days ON id = partition_id WHERE table_id = "
      "?");
  rows.bind(table.id);
  std::map<Day, RegisteredDay> days;
  while (rows.next()) {
    std::string name;
    std::int64_t partition_id = 0;
    RegisteredDay entry;
    rows.read(name, entry.folder, partition_id, entry.complete, entry.counted.key_file,
              entry.counted.history);
    entry.counted.figures.for_each(
        [&](std::string_view /*name*/, auto& value) { rows.read(value); });
    if (const auto day = parse_day(split_once(name, '=').second)) {
      days.emplace(*day, std::move(entry));
    }
  }
  return days;
}

std::vector<CountedFile> Catalog::counted_files(const Table& table, Day day) const {
  auto rows = database_.prepare(
      "SELECT file.name, size, modified FROM partitions JOIN counted_files file ON id = "
      "partition_id"
      " WHERE table_id = ? AND partitions.name = ? ORDER BY file.name");
  rows.bind(table.id, partition_name(day));
  std::vector<CountedFile> files;
  while (rows.next()) {
    CountedFile& file = files.emplace_back();
    std::int64_t modified = 0;
    rows.read(file.name, file.size, modified);
    file.modified = Instant(Millis(modified));
  }
  return files;
}

void Catalog::put_day(const Table& table, Day day, const RegisteredDay& entry,
                      const std::vector<CountedFile>& files) {
  database_.in_transaction([&] {
    const std::int64_t partition_id = write_day(table, day, entry);
    database_.prepare("DELETE FROM counted_files WHERE partition_id = ?").bind(partition_id).run();
    auto insert = database_.prepare("INSERT INTO counted_files VALUES (?, ?, ?, ?)");
    for (const CountedFile& file : files) {
      insert.bind(partition_id, file.name, file.size, file.modified.time_since_epoch().count())
          .run();
    }
  });
}

void Catalog::update_day(const Table& table, Day day, const RegisteredDay& entry) {
  database_.in_transaction([&] { write_day(table, day, entry); });
}

void Catalog::drop_day(const Table& table, Day day) {
  database_.prepare("DELETE FROM partitions WHERE table_id = ? AND name = ?")
      .bind(table.id, partition_name(day))
      .run();
}

std::int64_t Catalog::write_day(const Table& table, Day day, const RegisteredDay& entry) {
  auto partition = database_.prepare(
      "INSERT INTO partitions (table_id, name, folder) VALUES (?, ?, ?)"
      " ON CONFLICT DO UPDATE SET folder = excluded.folder RETURNING id");
  const std::int64_t id = integer_from(partition.bind(table.id, partition_name(day), entry.folder));
  auto figures =
      database_.prepare("REPLACE INTO days VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  figures.bind(id, entry.complete, entry.counted.key_file, entry.counted.history);
  entry.counted.figures.for_each(
      [&](std::string_view /*name*/, const auto& value) { figures.bind(value); });
  figures.run();
  return id;
}

}  // namespace weir::catalog
