#include <algorithm>
#include <list>

#include "tests/support/running_agent.hpp"

namespace weir::test {
namespace {

/// One field of each published line, once the agent has stopped.
Lines column(RunningAgent& agent, const TempFolder& folder, std::size_t index) {
  REQUIRE(agent.stop() == 0);
  Lines values;
  for (const std::string& line : published_lines(folder / "flux")) {
    REQUIRE(std::ranges::count(line, '|') == 15);
    values.emplace_back(split(line, "|").at(index));
  }
  return values;
}

TEST_CASE("a hit gets a pixel that is never cached, and becomes one line each time") {
  const TempFolder folder;
  RunningAgent agent(folder);
  HttpClient client(agent.port());
  const Reply reply = client.get(old_hit("a.jsp", "01", "9_0_17"));
  CHECK(reply.status == 200);
  CHECK(reply.head == Has{"Content-Type: image/gif\r\nCache-Control: no-store\r\n"});
  CHECK(reply.body.starts_with("GIF89a"));
  CHECK(reply.body.ends_with(';'));
  client.get(old_hit("a.jsp", "01", "9_0_17"));
  CHECK(agent.stop() == 0);
  CHECK(published_lines(folder / "flux") ==
        Lines(2,
              "http://shop.example/a.jsp|a.jsp|T|UTF-8|1280x720|24-bit|zh-cn|0|1||0.25||Demo/"
              "1.0|01|9_0_17|127.0.0.1"));
}

TEST_CASE("only GET and POST to a hit's path, with a url, are hits") {
  const TempFolder folder;
  RunningAgent agent(folder);
  HttpClient client(agent.port());
  CHECK(client.get("/LogDemo/servlet/LogServlet?url=1").status == 200);
  CHECK(client.exchange(post_request("/hit?url=2", "{\"ignored\": 1}")).status == 200);
  CHECK(
      client.exchange(post_request("/a/hit", "url=3+3\n", "Content-Type: text/plain\r\n")).status ==
      200);
  CHECK(client
            .exchange(post_request("/hit", "url=4+4",
                                   "Content-Type: application/x-www-form-urlencoded\r\n"))
            .status == 200);
  CHECK(client.exchange("HEAD /hit?url=no HTTP/1.1\r\n\r\n").status == 200);
  CHECK(client.exchange("PUT /hit?url=no HTTP/1.1\r\n\r\n").status == 405);
  CHECK(client.get("/hit?title=no").status == 400);
  CHECK(client.get("/hits?url=no").status == 404);
  CHECK(client.get("/a.html").status == 404);
  CHECK(client.get("/weir.js").body == Has{"stat_uv"});

  const Reply preflight = client.exchange(
      "OPTIONS /hit?url=no HTTP/1.1\r\nOrigin: "
      "https://shop.example\r\nAccess-Control-Request-Headers: content-type\r\n\r\n");
  CHECK(preflight.status == 204);
  CHECK(preflight.head ==
        Has{"Allow-Credentials: true\r\nAccess-Control-Allow-Origin: "
            "https://shop.example\r\nAccess-Control-Allow-Headers: content-type\r\n"});
  CHECK(column(agent, folder, 0) == Lines{"1", "2", "3+3", "4 4"});
  CHECK(agent.err() == Has{"Of the 5 events that it received: 4 acknowledged (0 filtered), 0 not "
                           "stored, 1 malformed"});
}

TEST_CASE("pipelined hits on several threads are all answered, and stored once") {
  const TempFolder folder;
  RunningAgent agent(folder, "a1.sources.r1.threads = 3");
  std::list<HttpClient> clients;
  Lines sent;
  for (int i = 0; i < 8; ++i) {
    std::string requests;
    for (int j = 0; j < 100; ++j) {
      requests += get_request("/hit?url=" + sent.emplace_back(fmt::format(
                                                "{}-{:03}{}", i, j, std::string(j * 9, 'x'))));
    }
    clients.emplace_back(agent.port()).send(requests);
  }
  for (HttpClient& client : clients) {
    for (int j = 0; j < 100; ++j) REQUIRE(client.receive().status == 200);
  }
  Lines stored = column(agent, folder, 0);
  std::ranges::sort(stored);
  CHECK(stored == sent);
}

TEST_CASE("a client that sends and half-closes gets its reply, and then the end") {
  const TempFolder folder;
  const RunningAgent agent(folder);
  agent.signal(SIGSTOP);  // So that it sees the request and the end together.
  HttpClient client(agent.port());
  client.send(get_request("/hit?url=u"));
  client.finish_sending();
  agent.signal(SIGCONT);
  CHECK(client.receive().status == 200);
  CHECK(client.receive().status == 0);
}

TEST_CASE("cip is the peer's address over IPv6, or what a trusted proxy says") {
  const TempFolder folder;
  RunningAgent agent(folder, "a1.sources.r1.bind = ::1");
  HttpClient client(agent.port(), "::1");
  client.get("/hit?url=u");
  client.get("/hit?url=u",
             "X-Forwarded-For: 203.0.113.9, 198.51.100.7\r\nx-forwarded-for: 127.0.0.2\r\n");
  CHECK(column(agent, folder, 15) == Lines{"::1", "198.51.100.7"});
}

TEST_CASE("an untrusted peer's X-Forwarded-For is ignored, with one warning") {
  const TempFolder folder;
  RunningAgent agent(folder, "a1.sources.r1.trustedProxies = 10.0.0.0/8");
  for (int i = 0; i < 2; ++i) {
    HttpClient(agent.port()).get("/hit?url=u", "X-Forwarded-For: 203.0.113.9\r\n");
  }
  CHECK(column(agent, folder, 15) == Lines(2, "127.0.0.1"));
  CHECK(std::ranges::count_if(lines_of(agent.err()), [](const auto& line) {
          return line.contains("trustedProxies");
        }) == 1);
}

}  // namespace
}  // namespace weir::test
