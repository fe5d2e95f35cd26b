#include "config/component_type.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace weir::config {

std::optional<std::size_t> find_type(Section& section, const std::vector<TypeName>& names) {
  const Key key{.name = "type", .help = "What kind of component this is.", .required = true};
  return section.find(key, [&](std::string_view text) -> std::size_t {
    const auto by_class = std::ranges::find(names, text, &TypeName::java_class);
    if (by_class != names.end()) return by_class - names.begin();
    AsOneOf as_alias;
    for (const TypeName& name : names) as_alias.choices.push_back(name.alias);
    return std::ranges::find(names, as_alias(text), &TypeName::alias) - names.begin();
  });
}

}  // namespace weir::config
