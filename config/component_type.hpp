#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "config/section.hpp"

namespace weir::config {

/// The names by which a file can ask for one kind of source, interceptor, channel or sink.
struct TypeName {
  std::string_view alias;       ///< Matched in any case.
  std::string_view java_class;  ///< Flume's class, if it has one.
};

/// The index in `names` of the section's `type`. Records a mistake if there is none.
[[nodiscard]] std::optional<std::size_t> find_type(Section& section,
                                                   const std::vector<TypeName>& names);

/// The row of a registry that the section's `type` selects, or null. Rows have a `name`.
template <typename Row>
[[nodiscard]] const Row* select_type(Section& section, std::span<const Row> registry) {
  std::vector<TypeName> names;
  names.reserve(registry.size());
  for (const Row& row : registry) names.push_back(row.name);
  const auto index = find_type(section, names);
  return index ? &registry[*index] : nullptr;
}

}  // namespace weir::config
