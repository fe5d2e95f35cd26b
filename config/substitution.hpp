#pragma once

#include <map>
#include <string>
#include <string_view>

#include "config/tree.hpp"

namespace weir::config {

/// The -Dkey=value options of the command line.
using SystemProperties = std::map<std::string, std::string, std::less<>>;

/// Expands ${env:NAME}, ${sys:name}, ${other.key} and ${...:-default} in the values of the keys
/// that start with `prefix`. $${ stands for ${.
void substitute(Tree& tree, std::string_view prefix, const SystemProperties& properties,
                Problems& problems);

}  // namespace weir::config
