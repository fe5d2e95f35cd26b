#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace weir::storage {

[[nodiscard]] std::uint32_t checksum(std::string_view data);

/// Throws if the file at `path` has a later version than this program writes.
void refuse_newer_version(const std::string& path, std::int64_t found, std::int64_t supported);

/// One of Weir's own binary formats: an 8-byte tag, a version, a payload, and a checksum of all.
struct Format {
  static constexpr std::size_t overhead = 16;

  std::string_view tag;
  std::uint32_t version;

  [[nodiscard]] std::string seal(std::string_view payload) const;

  /// The payload, or nothing if `sealed` is damaged. Throws if it is of a later version.
  [[nodiscard]] std::optional<std::string_view> unseal(std::string_view sealed,
                                                       const std::string& path) const;
};

}  // namespace weir::storage
