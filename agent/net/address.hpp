#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace weir::net {

/// An IPv4 or IPv6 address. IPv4 is held in its IPv6-mapped form, so both spellings are equal.
struct Address {
  std::array<std::uint8_t, 16> bytes{};

  [[nodiscard]] static std::optional<Address> parse(std::string_view text);

  /// Dotted for IPv4, compressed for IPv6.
  [[nodiscard]] std::string text() const;
};

/// A CIDR block.
class Network {
 public:
  /// Takes 10.0.0.0/8, fc00::/7 or a single address. Throws UsageError for anything else.
  explicit Network(std::string_view text);

  [[nodiscard]] bool contains(const Address& address) const;

 private:
  Address base_;
  unsigned prefix_bits_ = 0;
};

/// As in a URL: host:port, with brackets around an IPv6 address.
[[nodiscard]] std::string authority(std::string_view host, std::uint16_t port);

}  // namespace weir::net
