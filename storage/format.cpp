#include "storage/format.hpp"

#include <crc32c/crc32c.h>
#include <fmt/format.h>

#include "core/bytes.hpp"

namespace weir::storage {

std::uint32_t checksum(std::string_view data) { return crc32c::Crc32c(data); }

void refuse_newer_version(const std::string& path, std::int64_t found, std::int64_t supported) {
  if (found <= supported) return;
  throw Error(fmt::format("{} was written by a newer Weir: its format is version {}, and this "
                          "program reads up to {}",
                          path, found, supported),
              "upgrade Weir");
}

std::string Format::seal(std::string_view payload) const {
  std::string sealed(tag);
  bytes::put(sealed, version);
  sealed += payload;
  bytes::put(sealed, checksum(sealed));
  return sealed;
}

std::optional<std::string_view> Format::unseal(std::string_view sealed,
                                               const std::string& path) const {
  if (sealed.size() < overhead || !sealed.starts_with(tag)) return std::nullopt;
  const std::string_view covered = sealed.substr(0, sealed.size() - sizeof(std::uint32_t));
  if (checksum(covered) != bytes::load<std::uint32_t>(&sealed[covered.size()])) return std::nullopt;
  bytes::Reader reader(covered.substr(tag.size()));
  refuse_newer_version(path, reader.get<std::uint32_t>(), version);
  return reader.rest();
}

}  // namespace weir::storage
