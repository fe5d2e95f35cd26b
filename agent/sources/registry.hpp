#pragma once

#include <memory>
#include <span>

#include "config/component_type.hpp"
#include "core/source.hpp"

namespace weir::sources {

using Factory = std::unique_ptr<Source>(config::Section& keys);

struct Type {
  config::TypeName name;
  Factory* make;
};

[[nodiscard]] std::span<const Type> registry();

Factory make_beacon;

}  // namespace weir::sources
