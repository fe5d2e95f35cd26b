// YAML as the same tree: nested keys are joined with dots, and a list's items with commas.

#include <yaml-cpp/yaml.h>

#include "config/tree.hpp"
#include "core/text.hpp"

namespace weir::config {
namespace {

class Flattener {
 public:
  Flattener(const std::string& file, Tree& tree, Problems& problems)
      : file_(file), tree_(tree), problems_(problems) {}

  void add_map(const YAML::Node& map, const std::string& prefix) {
    for (const auto& pair : map) {
      const std::string key = prefix + pair.first.Scalar();
      // Aliases can nest without end, or multiply.
      if (++keys_seen_ > most_keys || key.size() > longest_key) {
        throw YAML::Exception(pair.first.Mark(), "its aliases expand to too many keys");
      }
      if (!pair.second.IsMap()) {
        add_value(key, pair.second, {.file = file_, .line = pair.first.Mark().line + 1});
      } else {
        add_map(pair.second, pair.first.Scalar() == "<<" ? prefix : key + ".");
      }
    }
  }

 private:
  static constexpr int most_keys = 10'000;
  static constexpr std::size_t longest_key = 1'000;

  void add_value(const std::string& key, const YAML::Node& node, const Location& where) {
    Entry entry{.key = key, .value = node.Scalar(), .where = where, .nested = true};
    // YAML reads a bare `null` as nothing, but it is also the name of a sink type.
    if (node.IsNull() && key.ends_with(".type")) entry.value = "null";
    for (const YAML::Node& item : node) {
      entry.value += (entry.value.empty() ? "" : ", ") + item.Scalar();
      entry.faulty |= !item.IsScalar();
    }
    if (entry.faulty) {
      problems_.error(where, "the list '" + printable(key) + "' may hold only plain values",
                      "put each component under its name as a key, without a leading '-'");
    }
    tree_.set(std::move(entry), problems_);
  }

  const std::string& file_;
  Tree& tree_;
  Problems& problems_;
  int keys_seen_ = 0;
};

}  // namespace

void parse_yaml(std::string_view text, const std::string& file, Tree& tree, Problems& problems) {
  try {
    Flattener flattener(file, tree, problems);
    for (const YAML::Node& document : YAML::LoadAll(std::string(text))) {
      if (document.IsMap()) {
        flattener.add_map(document, "");
      } else if (!document.IsNull()) {
        throw YAML::Exception(document.Mark(), "expected lines of the form 'key: value'");
      }
    }
  } catch (const YAML::Exception& error) {
    problems.error({.file = file, .line = error.mark.line + 1},
                   "this is not valid YAML: " + error.msg,
                   "indent with spaces, and quote values that hold ': ' or start with % or {");
  }
}

}  // namespace weir::config
