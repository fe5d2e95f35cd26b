#include "agent/sources/beacon/trusted_proxies.hpp"

#include <algorithm>

#include "config/values.hpp"
#include "core/text.hpp"

namespace weir::beacon {
namespace {

/// Some proxies add the port, as in 192.0.2.1:4711 or [2001:db8::1]:4711.
std::string_view without_port(std::string_view hop) {
  if (consume_prefix(hop, "[")) return split_once(hop, ']').first;
  return std::ranges::count(hop, ':') == 1 ? split_once(hop, ':').first : hop;
}

}  // namespace

TrustedProxies TrustedProxies::parse(std::string_view list) {
  TrustedProxies proxies;
  if (equals_ignoring_case(list, "none")) return proxies;
  for (const std::string& block : config::as_list(list)) proxies.networks_.emplace_back(block);
  return proxies;
}

bool TrustedProxies::trusts(const net::Address& address) const {
  return std::ranges::any_of(networks_,
                             [&](const auto& network) { return network.contains(address); });
}

net::Address TrustedProxies::client_of(net::Address peer, std::string_view forwarded_for) const {
  while (!forwarded_for.empty() && trusts(peer)) {
    const std::size_t start = forwarded_for.rfind(',') + 1;
    const auto hop = net::Address::parse(without_port(trim(forwarded_for.substr(start))));
    if (!hop) break;
    peer = *hop;
    forwarded_for = forwarded_for.substr(0, start == 0 ? 0 : start - 1);
  }
  return peer;
}

}  // namespace weir::beacon
