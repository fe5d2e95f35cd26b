#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/clock.hpp"
#include "core/day.hpp"
#include "tools/catalog/metastore/sqlite.hpp"
#include "tools/catalog/metrics/figures.hpp"

namespace weir::catalog {

struct TableName {
  std::string database = "default";
  std::string name = "flux";

  /// Takes `table` or `db.table`, in any case. Throws UsageError.
  [[nodiscard]] static TableName parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  bool operator==(const TableName&) const = default;
};

struct Table {
  std::int64_t id = 0;
  TableName name;
  std::string location;
};

/// A day that `nightly` has registered and counted.
struct RegisteredDay {
  std::string folder;    ///< Its name within the table's location.
  bool complete = true;  ///< False if, when last looked at, it was held back again or had failed.
  CountedDay counted;
};

/// A file as it was when it was counted.
struct CountedFile {
  std::string name;
  std::uint64_t size = 0;
  Instant modified;
};

/// The tables, their partitions and each day's figures, in SQLite. Every change is atomic.
class Catalog {
 public:
  explicit Catalog(const std::string& path);

  [[nodiscard]] std::vector<Table> tables() const;

  /// Adds a table, or gives the one of that name a new location.
  Table put_table(const TableName& name, const std::string& location);

  [[nodiscard]] std::map<Day, RegisteredDay> days(const Table& table) const;

  /// In order of name.
  [[nodiscard]] std::vector<CountedFile> counted_files(const Table& table, Day day) const;

  /// Registers a day, replacing all that was known of it.
  void put_day(const Table& table, Day day, const RegisteredDay& entry,
               const std::vector<CountedFile>& files);

  /// Changes a registered day, but not the list of its files.
  void update_day(const Table& table, Day day, const RegisteredDay& entry);

  void drop_day(const Table& table, Day day);

 private:
  /// Returns the partition's id.
  std::int64_t write_day(const Table& table, Day day, const RegisteredDay& entry);

  sqlite::Database database_;
};

}  // namespace weir::catalog
