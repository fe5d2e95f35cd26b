#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>

#include "core/bytes.hpp"
#include "core/clock.hpp"

namespace weir {

struct Header {
  std::string_view name;
  std::string_view value;
};

/// One event, viewing its batch's bytes. Its own headers hide shared ones of the same name.
struct Event {
  std::string_view own_headers;
  std::string_view shared_headers;
  std::string_view body;

  [[nodiscard]] std::optional<std::string_view> header(std::string_view name) const;
};

/// Events that arrived together, in the encoding that the journal stores. Owns nothing.
struct BatchView {
  class Iterator {
   public:
    explicit Iterator(const BatchView& batch)
        : rest_(batch.events), event_{.shared_headers = batch.shared_headers} {
      ++*this;
    }
    const Event& operator*() const { return event_; }
    Iterator& operator++() {
      ended_ = rest_.done();
      if (ended_) return *this;
      event_.own_headers = rest_.get_text();
      event_.body = rest_.get_text();
      return *this;
    }
    bool operator==(std::default_sentinel_t /*end*/) const { return ended_; }

   private:
    bytes::Reader rest_;
    Event event_;
    bool ended_ = false;
  };

  Instant arrived;
  std::uint32_t size = 0;
  std::string_view shared_headers;  ///< Name and value, repeated.
  std::string_view events;          ///< Own headers and body, repeated.

  [[nodiscard]] Iterator begin() const { return Iterator(*this); }
  [[nodiscard]] static std::default_sentinel_t end() { return {}; }
};

/// Builds a BatchView in one arena, which `reset` keeps. A header that all events have is stored
/// once, so setting one costs nothing per event.
class Batch {
 public:
  /// Empties the batch, for events that arrive at `arrived`.
  void reset(Instant arrived);

  void add(std::string_view body, std::initializer_list<Header> headers = {});

  /// Gives every event this header, replacing any of the same name.
  void set_header(Header header);

  /// Gives this header to the events that have none of its name.
  void set_missing_header(Header header);

  [[nodiscard]] Instant arrived() const { return arrived_; }
  [[nodiscard]] std::uint32_t size() const { return size_; }

  /// Valid until the batch next changes.
  [[nodiscard]] BatchView view() const {
    return {.arrived = arrived_, .size = size_, .shared_headers = shared_, .events = events_};
  }

 private:
  Instant arrived_;
  std::uint32_t size_ = 0;
  bool has_own_headers_ = false;
  std::string shared_;
  std::string events_;
};

}  // namespace weir
