#pragma once

#include <string_view>

/// The files of this folder, compiled in.
namespace weir::tracker {

extern const std::string_view script;
extern const std::string_view sample_page_a;
extern const std::string_view sample_page_b;

}  // namespace weir::tracker
