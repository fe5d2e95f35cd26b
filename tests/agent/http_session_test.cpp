#include "agent/http/http_session.hpp"

#include "tests/support/check.hpp"
#include "tests/support/http_client.hpp"

namespace weir::test {
namespace {

/// Makes an event of each request for /event, and echoes the body.
class Echo final : public http::Handler {
  http::Response handle(const http::Request& request, Batch& batch) override {
    if (request.target == "/event") batch.add(request.body);
    return {.status = "200 OK",
            .body = request.body.empty() ? "empty" : std::string_view(request.body)};
  }
  void on_bad_request(std::string_view /*reason*/) override {}
};

/// Plays the server's part.
struct Conversation {
  std::string feed(std::string_view bytes, bool stored = true) {
    unread += bytes;
    outcome = session->receive(unread, batch);
    unread.erase(0, outcome.consumed);
    return std::string(session->replies(stored));
  }

  std::unique_ptr<net::Session> session = http::make_session(std::make_unique<Echo>());
  Batch batch;
  std::string unread;
  net::Session::Outcome outcome;
};

Lines statuses(std::string_view replies) {
  Lines found;
  for (std::size_t at = 0; (at = replies.find("HTTP/1.1 ", at)) != std::string::npos; ++at) {
    found.emplace_back(replies.substr(at + 9, 3));
  }
  return found;
}

TEST_CASE("requests give the same replies however their bytes are divided") {
  const std::string requests =
      get_request("/event") + post_request("/event", "abc") + "\r\n" +
      "POST /event HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nde\r\n1\r\nf\r\n0\r\n\r\n";
  const std::string whole = Conversation().feed(requests);
  CHECK(statuses(whole) == Lines{"200", "200", "200"});
  CHECK(whole.ends_with("\r\n\r\ndef"));
  for (std::size_t piece = 1; piece < 40; ++piece) {
    Conversation talk;
    std::string replies;
    for (std::size_t at = 0; at < requests.size(); at += piece) {
      replies += talk.feed(requests.substr(at, piece));
    }
    CHECK(replies == whole);
    CHECK(talk.batch.size() == 3);
  }
}

TEST_CASE_FIXTURE(Conversation, "if the batch is not stored, just its events' replies become 503") {
  const std::string replies =
      feed(get_request("/other") + get_request("/event", "Origin: https://a.example\r\n") +
               get_request("/other") + get_request("/event"),
           false);
  CHECK(statuses(replies) == Lines{"200", "503", "200", "503"});
  CHECK(replies == Has{"Retry-After: "});
  CHECK(replies == Has{"Access-Control-Allow-Origin: https://a.example"});
  CHECK_FALSE(outcome.closing);
}

TEST_CASE_FIXTURE(Conversation, "a connection is kept alive only if the client wants it") {
  CHECK(feed("GET / HTTP/1.0\r\nConnection: keep-alive\r\n\r\n") == Has{"Connection: keep-alive"});
  CHECK_FALSE(outcome.closing);
  CHECK(statuses(feed(get_request("/", "Connection: close\r\n") + get_request("/event"))) ==
        Lines{"200"});
  CHECK(outcome.closing);
  CHECK(batch.size() == 0);
}

TEST_CASE_FIXTURE(Conversation, "a client that expects 100 Continue gets it once") {
  CHECK(
      statuses(feed("POST /event HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n")) ==
      Lines{"100"});
  CHECK(feed("a").empty());
  CHECK(statuses(feed("b")) == Lines{"200"});
}

TEST_CASE("a request past a limit is refused before it ends") {
  const std::string filler(66'000, 'x');
  const auto refusal = [](const std::string& bytes) {
    Conversation talk;
    const Lines replies = statuses(talk.feed(get_request("/event") + bytes));
    CHECK(talk.outcome.closing);
    CHECK(talk.batch.size() == 1);
    return replies;
  };
  CHECK(refusal("GET /" + filler) == Lines{"200", "414"});
  CHECK(refusal("GET / HTTP/1.1\r\nX: " + filler) == Lines{"200", "431"});
  CHECK(refusal("POST / HTTP/1.1\r\nContent-Length: 70000\r\n\r\n") == Lines{"200", "413"});
  CHECK(refusal("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1;" + filler) ==
        Lines{"200", "413"});
  CHECK(refusal("\x16\x03\x01") == Lines{"200", "400"});
}

TEST_CASE_FIXTURE(Conversation, "replies do not pile up for a client that does not read them") {
  std::string requests;
  for (int i = 0; i < 5000; ++i) requests += get_request("/");
  std::string replies = feed(requests);
  CHECK(replies.size() < 17'000);
  while (outcome.paused) replies += feed("");
  CHECK(statuses(replies).size() == 5000);
}

}  // namespace
}  // namespace weir::test
