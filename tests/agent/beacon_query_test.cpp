#include <algorithm>

#include <rapidcheck.h>

#include "agent/sources/beacon/hit_line.hpp"
#include "agent/sources/beacon/trusted_proxies.hpp"
#include "tests/support/check.hpp"

namespace weir::test {
namespace {

using enum storage::hit_row::Column;

const Lines& names() {
  static const Lines all = {"url", "urlname", "title", "chset", "scr",    "col",     "lg",     "je",
                            "ce",  "fv",      "cnv",   "ref",   "uagent", "stat_uv", "stat_ss"};
  return all;
}

Lines fields_of(std::string_view query) {
  beacon::HitLine line;
  std::string_view rest = line.build(beacon::split_query(query), "ip");
  Lines fields;
  while (!rest.empty()) {
    const auto [field, more] = split_once(rest, '|');
    fields.emplace_back(field);
    rest = more;
  }
  REQUIRE(fields.size() == 16);
  fields.pop_back();
  return fields;
}

/// What the old script would gather on a page.
Lines page(const std::string& address, const std::string& heading = "T",
           const std::string& referrer = "") {
  return {address,
          address.substr(address.rfind('/') + 1),
          heading,
          "UTF-8",
          "1280x720",
          "24-bit",
          "zh-cn",
          "0",
          "1",
          "",
          "0.25",
          referrer,
          "Demo/1.0 (X; Y)",
          "01234567890123456789",
          "0987654321_0_1700000000000"};
}

std::string escape(std::string_view text, std::string_view kept) {
  std::string out;
  for (const char byte : text) {
    std::isalnum(static_cast<unsigned char>(byte)) != 0 || kept.contains(byte)
        ? out.push_back(byte)
        : append_percent_escape(out, byte);
  }
  return out;
}

/// The query that reaches the server: escaped by encodeURI, and cut at any #.
std::string as_old_script(const Lines& values) {
  std::string query;
  for (std::size_t i = 0; i < values.size(); ++i) {
    query += fmt::format("{}{}={}", i == 0 ? "" : "&", names()[i],
                         escape(values[i], ";,/?:@&=+$-_.!~*'()#"));
  }
  return query.substr(0, query.find('#'));
}

Lines cut_after(Lines values, std::size_t kept) {
  std::fill(values.begin() + static_cast<int>(kept), values.end(), "\\N");
  return values;
}

rc::Gen<std::string> awkward_text() {
  const auto piece = rc::gen::element<std::string>(
      "a", "&", "=", "+", "?", "/", "%", "%41", " ", "首", "&title=", "&ref=", "&url=", "&uagent=",
      "&stat_uv=", "&stat_ss=", "&chset=", "&urlname=", "&scr=");
  return rc::gen::map(rc::gen::resize(8, rc::gen::container<Lines>(piece)),
                      [](const Lines& pieces) { return fmt::to_string(fmt::join(pieces, "")); });
}

TEST_CASE("an old page's values are kept whole") {
  for (const Lines& values :
       {page("http://s.example/"), page("http://s.example/p?id=7&x=1"),
        page("http://s.example/p?a=1&title=x&ref=y&urlname=z", "Q&A C++ a=b&ref=c"),
        page("http://s.example/%E9", "首页 100%",
             "http://s.example/?q=a&p=2&uagent=u&stat_uv=9")}) {
    CHECK(fields_of(as_old_script(values)) == values);
    CHECK(fields_of(as_old_script(values) + "&_=12345") == values);
  }
}

TEST_CASE("an old page's address, title and referrer may hold anything") {
  CHECK(rc::check([] {
    const Lines values =
        page("http://s.example/" + *awkward_text(), *awkward_text(), *awkward_text());
    // Only an address that imitates the parameters after it has two readings.
    RC_PRE(values[url].find("&title=", values[url].find("&urlname=")) == std::string::npos);
    RC_ASSERT(fields_of(as_old_script(values)) == values);
  }));
}

TEST_CASE("escaped parameters may come in any order") {
  CHECK(rc::check([](const std::vector<std::size_t>& swaps) {
    const Lines values =
        page("http://s.example/" + *awkward_text(), *awkward_text(), *awkward_text());
    Lines pieces = {"extra=1"};
    for (std::size_t i = 0; i < values.size(); ++i) {
      pieces.push_back(names()[i] + "=" + escape(values[i], ""));
    }
    for (const std::size_t other : swaps) std::swap(pieces.front(), pieces[other % pieces.size()]);
    RC_ASSERT(fields_of(fmt::to_string(fmt::join(pieces, "&"))) == values);
  }));
}

TEST_CASE("a request cut short at a # keeps what it has") {
  CHECK(fields_of(as_old_script(page("http://s.example/a#top"))) ==
        cut_after(page("http://s.example/a"), 1));
  CHECK(fields_of(as_old_script(page("http://s.example/a?x=1&title=y#top"))) ==
        cut_after(page("http://s.example/a?x=1&title=y"), 1));
  CHECK(fields_of(as_old_script(page("http://s.example/a?x&ref=1", "a&b=C# tips"))) ==
        cut_after(page("http://s.example/a?x&ref=1", "a&b=C"), 3));
}

TEST_CASE("escapes are decoded once, and a bad one harms nothing else") {
  const auto heading = [](const std::string& sent) {
    return fields_of("url=u&title=" + sent + "&stat_uv=1")[title];
  };
  CHECK(heading("%25E9%e9%A6%96") == "%E9首");
  CHECK(heading("%u9996%uD83D%uDE00") == "首😀");
  CHECK(heading("%uD83Dx%u12") == "%uD83Dx%u12");
  CHECK(heading("%zz100%+x%4") == "%zz100%+x%4");
  CHECK(heading("a%7Cb%0Ac%0D%00|%u007C%FF") == "a%7Cb%0Ac%0D%00%7C%7C%FF");
  CHECK(heading("%5CN") == "%5CN");
  CHECK(fields_of("url=u&ref=http://s.example/?q=a&p=2&stat_uv=1")[ref] ==
        "http://s.example/?q=a&p=2");
}

TEST_CASE("older editions have a site id, another spelling and swapped ids") {
  CHECK(
      fields_of("unit_id=7&url=http://s.example/"
                "a&urlname=a&title=T&chset=UTF-8&scr=1280x720&col=24-bit&lg=zh-cn&je=0&ec=1&fv="
                "&cnv=0.25&ref=&uagent=Demo/"
                "1.0%20(X;%20Y)&stat_ss=01234567890123456789&stat_uv=0987654321_0_1700000000000") ==
      page("http://s.example/a"));
}

TEST_CASE("X-Forwarded-For is read from the right, and only through trusted hops") {
  const auto proxies = beacon::TrustedProxies::parse("127.0.0.0/8, 10.0.0.0/9 fc00::/7");
  const auto client = [&](const char* peer, const char* header) {
    return proxies.client_of(net::Address::parse(peer).value(), header).text();
  };
  CHECK(client("127.0.0.1", "203.0.113.9, 198.51.100.7") == "198.51.100.7");
  CHECK(client("::ffff:127.0.0.1", "203.0.113.9,198.51.100.7:80, 10.127.0.1") == "198.51.100.7");
  CHECK(client("fd00::1", "[2001:DB8:0::1]:443") == "2001:db8::1");
  CHECK(client("10.128.0.1", "203.0.113.9") == "10.128.0.1");
  CHECK(client("127.0.0.1", "203.0.113.9, a|b, 10.0.0.1") == "10.0.0.1");
  CHECK(error_of([] { std::ignore = beacon::TrustedProxies::parse("10.0.0.0/33"); }) ==
        Has{"not an address or a CIDR block"});
}

}  // namespace
}  // namespace weir::test
