#include "agent/net/address.hpp"

#include <algorithm>

#include <arpa/inet.h>
#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace weir::net {
namespace {

constexpr std::array<std::uint8_t, 12> ipv4_prefix = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};

}  // namespace

std::optional<Address> Address::parse(std::string_view text) {
  std::array<char, INET6_ADDRSTRLEN> terminated{};
  if (text.size() >= terminated.size()) return std::nullopt;
  text.copy(terminated.data(), text.size());
  Address address;
  std::ranges::copy(ipv4_prefix, address.bytes.begin());
  const int parsed =
      text.contains(':')
          ? inet_pton(AF_INET6, terminated.data(), address.bytes.data())
          : inet_pton(AF_INET, terminated.data(), &address.bytes[ipv4_prefix.size()]);
  return parsed == 1 ? std::optional(address) : std::nullopt;
}

std::string Address::text() const {
  if (std::equal(ipv4_prefix.begin(), ipv4_prefix.end(), bytes.begin())) {
    return fmt::format("{}.{}.{}.{}", bytes[12], bytes[13], bytes[14], bytes[15]);
  }
  std::array<char, INET6_ADDRSTRLEN> out{};
  return inet_ntop(AF_INET6, bytes.data(), out.data(), out.size());
}

Network::Network(std::string_view text) {
  const auto [address_text, bits_text] = split_once(text, '/');
  const unsigned address_bits = address_text.contains(':') ? 128 : 32;
  const auto address = Address::parse(address_text);
  const auto bits = text.contains('/') ? parse_integer<unsigned>(bits_text) : address_bits;
  if (!address || !bits || *bits > address_bits) {
    throw UsageError(fmt::format("'{}' is not an address or a CIDR block", printable(text)),
                     "write as in 192.0.2.1, 10.0.0.0/8 or fc00::/7");
  }
  base_ = *address;
  prefix_bits_ = 128 - address_bits + *bits;
}

bool Network::contains(const Address& address) const {
  const unsigned whole_bytes = prefix_bits_ / 8;
  const unsigned odd_bits = prefix_bits_ % 8;
  return std::equal(base_.bytes.begin(), base_.bytes.begin() + whole_bytes,
                    address.bytes.begin()) &&
         (odd_bits == 0 ||
          (base_.bytes.at(whole_bytes) ^ address.bytes.at(whole_bytes)) >> (8 - odd_bits) == 0);
}

std::string authority(std::string_view host, std::uint16_t port) {
  return host.contains(':') ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

}  // namespace weir::net
