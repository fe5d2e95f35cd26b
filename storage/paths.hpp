#pragma once

#include <string>
#include <string_view>

/// Paths are absolute, with no trailing slash.
namespace weir::storage {

[[nodiscard]] std::string join(std::string_view folder, std::string_view name);

/// The parent of / is /.
[[nodiscard]] std::string parent_of(std::string_view path);
[[nodiscard]] std::string_view name_of(std::string_view path);

/// Turns a relative or absolute path, or a file: URI, into a plain absolute path. Throws
/// UsageError for any other kind of URI.
[[nodiscard]] std::string to_local_path(std::string_view location);

/// Whether Hive passes over a file or folder of this name.
[[nodiscard]] bool is_hidden(std::string_view name);

}  // namespace weir::storage
