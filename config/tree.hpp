#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/problems.hpp"

namespace weir::config {

struct Entry {
  std::string key;  ///< The full dotted path.
  std::string value;
  Location where;
  bool nested = false;  ///< From YAML, where nesting lists components without naming them twice.
  bool faulty = false;  ///< Its value could not be made out, which has been reported.
};

/// A configuration's keys and values in file order, whichever syntax they came in.
class Tree {
 public:
  /// Trims key and value. The last of two equal keys wins; an empty value means the default.
  void set(Entry entry, Problems& problems);

  [[nodiscard]] const Entry* find(std::string_view key) const;

  /// The distinct segments that follow `prefix`, which is empty or ends with a dot.
  [[nodiscard]] std::vector<std::string> children(std::string_view prefix) const;

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] std::vector<Entry>& entries() { return entries_; }

 private:
  std::vector<Entry> entries_;
};

/// Adds a file's keys to `tree`: as YAML if its name ends in .yaml or .yml, else as properties.
void load_file(const std::string& path, Tree& tree, Problems& problems);

void parse_properties(std::string_view text, const std::string& file, Tree& tree,
                      Problems& problems);
void parse_yaml(std::string_view text, const std::string& file, Tree& tree, Problems& problems);

}  // namespace weir::config
