#include "core/host.hpp"

#include <array>
#include <memory>

#include <netdb.h>
#include <unistd.h>

#include "core/log.hpp"

namespace weir {
namespace {

ResolvedHost resolve(const std::string& name) {
  const addrinfo hints{.ai_flags = AI_CANONNAME, .ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  if (const int status = getaddrinfo(name.c_str(), nullptr, &hints, &first); status != 0) {
    log::warning(
        "this machine's name '{}' does not resolve ({}), so its address is given as "
        "127.0.0.1\n  fix: add it to /etc/hosts",
        name, gai_strerror(status));
    return {.canonical_name = name, .address = "127.0.0.1"};
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, freeaddrinfo);
  const addrinfo* chosen = first;
  while (chosen->ai_family != AF_INET && chosen->ai_next != nullptr) chosen = chosen->ai_next;
  std::array<char, NI_MAXHOST> address{};
  getnameinfo(chosen->ai_addr, chosen->ai_addrlen, address.data(), address.size(), nullptr, 0,
              NI_NUMERICHOST);
  return {.canonical_name = first->ai_canonname, .address = address.data()};
}

}  // namespace

std::string host_name() {
  std::array<char, NI_MAXHOST> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "localhost";
}

const ResolvedHost& resolved_host() {
  static const ResolvedHost host = resolve(host_name());
  return host;
}

}  // namespace weir
