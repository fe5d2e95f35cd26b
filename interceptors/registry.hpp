#pragma once

#include <memory>
#include <span>

#include "config/component_type.hpp"
#include "core/interceptor.hpp"

namespace weir::interceptors {

using Factory = std::unique_ptr<Interceptor>(config::Section& keys);

struct Type {
  config::TypeName name;
  Factory* make;
};

[[nodiscard]] std::span<const Type> registry();

Factory make_host, make_static, make_timestamp;

}  // namespace weir::interceptors
