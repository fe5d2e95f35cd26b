#include "config/tree.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace weir::config {

void Tree::set(Entry entry, Problems& problems) {
  entry.key = std::string(trim(entry.key));
  entry.value = std::string(trim(entry.value));
  const auto earlier = std::ranges::find(entries_, entry.key, &Entry::key);
  if (earlier != entries_.end()) {
    if (earlier->where.file == entry.where.file && earlier->value != entry.value) {
      problems.warning(entry.where,
                       fmt::format("'{}' is also set on line {}; this later value wins",
                                   printable(entry.key), earlier->where.line),
                       "remove one of them");
    }
    entries_.erase(earlier);
  }
  entries_.push_back(std::move(entry));
}

const Entry* Tree::find(std::string_view key) const {
  const auto found = std::ranges::find(entries_, key, &Entry::key);
  return found == entries_.end() || found->value.empty() ? nullptr : &*found;
}

std::vector<std::string> Tree::children(std::string_view prefix) const {
  std::vector<std::string> names;
  for (const Entry& entry : entries_) {
    std::string_view rest = entry.key;
    if (!consume_prefix(rest, prefix)) continue;
    const std::string_view name = split_once(rest, '.').first;
    if (!std::ranges::contains(names, name)) names.emplace_back(name);
  }
  return names;
}

void load_file(const std::string& path, Tree& tree, Problems& problems) {
  errno = 0;
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  if (contents.fail() && errno != 0) {
    throw UsageError(
        fmt::format("cannot read {}: {}", path, std::generic_category().message(errno)),
        "give the path of a configuration file");
  }
  std::string text = contents.str();
  if (text.contains('\0')) {
    throw UsageError(path + " is not UTF-8 text; it may be UTF-16", "save it as UTF-8");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  boost::replace_all(text, "\r\n", "\n");
  boost::replace_all(text, "\r", "\n");
  boost::replace_all(text, "\u00A0", " ");  // Text copied from a web page has no-break spaces.
  const std::string name = to_lower(path);
  const bool is_yaml = name.ends_with(".yaml") || name.ends_with(".yml");
  (is_yaml ? parse_yaml : parse_properties)(text, path, tree, problems);
}

}  // namespace weir::config
