#pragma once

#include <string_view>
#include <vector>

#include "agent/net/address.hpp"

namespace weir::beacon {

/// The peers whose X-Forwarded-For is believed.
class TrustedProxies {
 public:
  TrustedProxies() = default;

  /// Takes a list of CIDR blocks, or `none`. Throws UsageError for anything else.
  [[nodiscard]] static TrustedProxies parse(std::string_view list);

  [[nodiscard]] bool trusts(const net::Address& address) const;

  /// Follows the header from the right for as long as each hop is trusted. What stands further
  /// left was written by the visitor.
  [[nodiscard]] net::Address client_of(net::Address peer, std::string_view forwarded_for) const;

 private:
  std::vector<net::Network> networks_;
};

}  // namespace weir::beacon
