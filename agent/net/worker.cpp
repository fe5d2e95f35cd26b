#include "agent/net/worker.hpp"

#include <algorithm>
#include <ranges>

#include <boost/asio/config.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/write.hpp>

namespace weir::net {
namespace {

using namespace std::chrono_literals;
using ErrorCode = boost::system::error_code;

constexpr std::size_t first_buffer_size = 4 << 10;

/// Up to here, a buffer grows whenever a read fills it. Beyond, only if one message needs it.
constexpr std::size_t ample_buffer_size = 64 << 10;

/// What connections hold beyond the usual comes out of one budget for the whole server.
constexpr std::size_t usual_memory = 8 << 10;
constexpr std::size_t extra_memory_budget = 64 << 20;

/// For one message to arrive, however it trickles, or for replies to be taken.
constexpr Millis transfer_timeout = 30s;
constexpr Millis closing_timeout = 2s;
constexpr Millis deadline_precision = 250ms;
constexpr Millis longest_gathering = 3ms;
constexpr int replies_per_turn = 16;

}  // namespace

/// Reads, waits for the commit, replies, and reads again. Exactly one of these is pending at any
/// time, and only its completion may destroy the connection.
class Worker::Connection {
 public:
  Connection(Worker& worker, Socket socket, const Address& peer)
      : worker_(worker), socket_(std::move(socket)), session_(worker.service_.make_session(peer)) {}

  void start(std::list<Connection>::iterator self) {
    self_ = self;
    ErrorCode error;
    std::ignore = socket_.set_option(asio::ip::tcp::no_delay(true), error);
    std::ignore = socket_.non_blocking(true, error);
    if (error) return destroy();
    read();
  }

  void reply(bool stored) {
    std::string_view replies = session_->replies(stored);
    if (replies.empty()) return carry_on();
    message_deadline_.reset();
    ErrorCode error;
    replies.remove_prefix(socket_.write_some(asio::buffer(replies), error));
    if (replies.empty()) return carry_on();
    if (error && error != asio::error::would_block) return destroy();
    deadline_ = worker_.uptime_ + (worker_.stopping_ ? closing_timeout : transfer_timeout);
    asio::async_write(socket_, asio::buffer(replies), [this](ErrorCode failure, std::size_t) {
      failure || !socket_.is_open() ? destroy() : carry_on();
    });
  }

  void stop() {
    if (deadline_) deadline_ = worker_.uptime_ + (reading_ ? 0ms : closing_timeout);
  }

  void give_up_if_dead() {
    if (deadline_ && (worker_.uptime_ >= *deadline_ || peer_left_unnoticed())) give_up();
  }

  [[nodiscard]] bool is_busy() const { return quiet_looks_ == 0; }
  [[nodiscard]] bool waits_for_peer() const { return deadline_.has_value(); }
  [[nodiscard]] bool has_extra_memory() const { return extra_memory_ > 0; }

  /// Ends the wait for the peer, whose completion then destroys the connection.
  void give_up() {
    ErrorCode error;
    std::ignore = socket_.close(error);
    deadline_.reset();
    // At once, since thousands of others may be handled before that completion.
    session_.reset();
    buffer_ = std::vector<char>();
    set_extra_memory(0);
  }

 private:
  void read() {
    if (!outcome_.mid_message) {
      message_deadline_.reset();
    } else if (!message_deadline_) {
      message_deadline_ = worker_.uptime_ + transfer_timeout;
    }
    deadline_ = message_deadline_.value_or(worker_.uptime_ + worker_.service_.options.idle_timeout);
    reading_ = true;
    quiet_looks_ = 0;
    socket_.async_read_some(asio::buffer(buffer_) + filled_,
                            [this](ErrorCode error, std::size_t count) {
                              reading_ = false;
                              if (error || !socket_.is_open()) return destroy();
                              filled_ += count;
                              handle_input();
                            });
  }

  /// An end of stream that arrives together with data raises no event of its own, so a connection
  /// that has fallen quiet is checked for one, once.
  bool peer_left_unnoticed() {
    if (++quiet_looks_ != 2 || !reading_) return false;
    char byte = 0;
    ErrorCode error;
    socket_.receive(asio::buffer(&byte, 1), Socket::message_peek, error);
    return error == asio::error::eof;
  }

  void handle_input() {
    deadline_.reset();
    Batch& batch = worker_.current_batch();
    const std::uint32_t events_before = batch.size();
    outcome_ = session_->receive({buffer_.data(), filled_}, batch);
    const bool was_full = filled_ == buffer_.size();
    filled_ -= outcome_.consumed;
    std::memmove(buffer_.data(), buffer_.data() + outcome_.consumed, filled_);
    if (was_full && (buffer_.size() < ample_buffer_size || filled_ == buffer_.size())) {
      buffer_.resize(2 * buffer_.size());
    }
    worker_.connections_.splice(worker_.connections_.begin(), worker_.connections_, self_);
    set_extra_memory(std::max(buffer_.size() + session_->memory(), usual_memory) - usual_memory);
    worker_.keep_memory_in_budget();
    if (batch.size() > events_before) return worker_.store_then_reply(*this);
    reply(true);
  }

  void carry_on() {
    if (outcome_.closing || worker_.stopping_) return close();
    if (!outcome_.paused) return read();
    asio::post(worker_.io_, [this] { handle_input(); });
  }

  /// Closing with input unread would reset the connection, and the peer could lose our replies.
  void close() {
    ErrorCode error;
    if (!outcome_.mid_message && socket_.available(error) == 0) return destroy();
    std::ignore = socket_.shutdown(Socket::shutdown_send, error);
    deadline_ = worker_.uptime_ + closing_timeout;
    discard_input();
  }

  void discard_input() {
    socket_.async_read_some(asio::buffer(buffer_), [this](ErrorCode error, std::size_t) {
      error || !socket_.is_open() ? destroy() : discard_input();
    });
  }

  void set_extra_memory(std::size_t bytes) {
    worker_.extra_memory_ += bytes - std::exchange(extra_memory_, bytes);
  }

  void destroy() {
    set_extra_memory(0);
    Worker& worker = worker_;
    --worker.service_.open_connections;
    worker.connections_.erase(self_);
    if (worker.stopping_ && worker.connections_.empty()) worker.timer_.cancel();
  }

  Worker& worker_;
  std::list<Connection>::iterator self_;
  Socket socket_;
  std::unique_ptr<Session> session_;
  std::vector<char> buffer_ = std::vector<char>(first_buffer_size);
  std::size_t filled_ = 0;
  std::size_t extra_memory_ = 0;
  Session::Outcome outcome_;
  bool reading_ = false;
  int quiet_looks_ = 0;  ///< How often the deadlines were looked at during this wait for the peer.
  std::optional<Millis> deadline_;  ///< None while the wait is for the journal.
  std::optional<Millis> message_deadline_;
};

Worker::Worker(Service& service)
    : service_(service),
      // A read that does not fill its buffer has emptied the socket, so none need be tried again
      // until more arrives. That saves one system call in three.
      io_(asio::config_from_string(
          "scheduler.concurrency_hint=1\nreactor.reset_edge_on_partial_read=1")) {
  watch_deadlines();
  thread_ = std::jthread([this] { io_.run(); });
}

// NOLINTNEXTLINE(bugprone-exception-escape): only if out of memory, when a crash is safe.
Worker::~Worker() {
  asio::post(io_, [this] {
    stopping_ = true;
    for (Connection& connection : connections_) connection.stop();
    timer_.cancel();
  });
}

void Worker::adopt(Socket socket, const Address& peer) {
  ++service_.open_connections;
  asio::post(io_, [this, socket = std::move(socket), peer] mutable {
    make_room_for_a_connection();
    connections_.emplace_front(*this, std::move(socket), peer).start(connections_.begin());
  });
}

/// Starts short of the limit, so that idle clients never make the listener refuse a new one.
void Worker::make_room_for_a_connection() {
  const std::size_t most = service_.options.max_connections;
  if (service_.open_connections < most - (most / 16)) return;
  auto quietest_first = connections_ | std::views::reverse;
  const auto found = std::ranges::find_if(quietest_first, &Connection::waits_for_peer);
  if (found != quietest_first.end()) found->give_up();
}

void Worker::keep_memory_in_budget() {
  const std::size_t budget = extra_memory_budget / service_.options.threads;
  if (extra_memory_ <= budget) return;
  for (Connection& connection : connections_ | std::views::reverse) {
    if (extra_memory_ <= budget / 4 * 3) return;
    if (connection.waits_for_peer() && connection.has_extra_memory()) connection.give_up();
  }
}

Batch& Worker::current_batch() {
  if (in_batch_.empty()) batch_.reset(system_clock().now());
  return batch_;
}

void Worker::store_then_reply(Connection& connection) {
  if (in_batch_.empty()) {
    batch_deadline_ = system_clock().uptime() + longest_gathering;
    batch_timer_.expires_after(longest_gathering);
    batch_timer_.async_wait([this](ErrorCode cancelled) {
      if (!cancelled) schedule_turn();
    });
  }
  in_batch_.push_back(&connection);
  schedule_turn();
}

/// The turn is queued behind the connections that are ready to be read.
void Worker::schedule_turn() {
  if (!std::exchange(turn_scheduled_, true)) asio::post(io_, [this] { take_turn(); });
}

void Worker::take_turn() {
  turn_scheduled_ = false;
  for (int sent = 0; sent < replies_per_turn && !to_reply_.empty(); ++sent) {
    const auto [connection, stored] = to_reply_.front();
    to_reply_.pop_front();
    connection->reply(stored);
  }
  if (is_batch_due()) put_batch();
  if (!to_reply_.empty()) schedule_turn();
}

bool Worker::is_batch_due() const {
  if (in_batch_.empty()) return false;
  const bool has_half = 2 * in_batch_.size() >= std::min(busy_connections_, connections_.size());
  return (has_half && batches_in_flight_ == 0) || system_clock().uptime() >= batch_deadline_;
}

void Worker::put_batch() {
  ++batches_in_flight_;
  service_.channel.put(batch_, [this, waiting = std::exchange(in_batch_, {})](bool stored) mutable {
    asio::post(io_, [this, stored, waiting = std::move(waiting)] {
      --batches_in_flight_;
      for (Connection* connection : waiting) to_reply_.emplace_back(connection, stored);
      schedule_turn();
    });
  });
}

/// One timer serves all connections, and keeps the loop alive for as long as there are any.
void Worker::watch_deadlines() {
  uptime_ = system_clock().uptime();
  if (stopping_ && connections_.empty()) return;
  busy_connections_ = std::ranges::count_if(connections_, &Connection::is_busy);
  for (Connection& connection : connections_) connection.give_up_if_dead();
  timer_.expires_after(deadline_precision);
  timer_.async_wait([this](ErrorCode) { watch_deadlines(); });
}

}  // namespace weir::net
