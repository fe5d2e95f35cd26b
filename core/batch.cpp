#include "core/batch.hpp"

namespace weir {
namespace {

void put_header(std::string& out, Header header) {
  bytes::put_text(out, header.name);
  bytes::put_text(out, header.value);
}

Header get_header(bytes::Reader& reader) {
  return {.name = reader.get_text(), .value = reader.get_text()};
}

std::optional<std::string_view> find_header(std::string_view headers, std::string_view name) {
  for (bytes::Reader reader(headers); !reader.done();) {
    if (const Header header = get_header(reader); header.name == name) return header.value;
  }
  return std::nullopt;
}

void copy_headers_except(std::string_view name, std::string_view headers, std::string& out) {
  out.clear();
  for (bytes::Reader reader(headers); !reader.done();) {
    if (const Header header = get_header(reader); header.name != name) put_header(out, header);
  }
}

}  // namespace

std::optional<std::string_view> Event::header(std::string_view name) const {
  return find_header(own_headers, name).or_else([&] { return find_header(shared_headers, name); });
}

void Batch::reset(Instant arrived) {
  arrived_ = arrived;
  size_ = 0;
  has_own_headers_ = false;
  shared_.clear();
  events_.clear();
}

void Batch::add(std::string_view body, std::initializer_list<Header> headers) {
  const std::size_t length_at = events_.size();
  bytes::put(events_, std::uint32_t{0});
  for (const Header& header : headers) put_header(events_, header);
  const std::size_t length = events_.size() - length_at - sizeof(std::uint32_t);
  bytes::store(&events_[length_at], static_cast<std::uint32_t>(length));
  bytes::put_text(events_, body);
  has_own_headers_ |= length > 0;
  ++size_;
}

void Batch::set_header(Header header) {
  std::string kept;
  if (has_own_headers_) {
    std::string events;
    events.reserve(events_.size());
    for (const Event& event : view()) {
      copy_headers_except(header.name, event.own_headers, kept);
      bytes::put_text(events, kept);
      bytes::put_text(events, event.body);
    }
    events_ = std::move(events);
  }
  if (find_header(shared_, header.name)) {
    copy_headers_except(header.name, shared_, kept);
    shared_ = std::move(kept);
  }
  put_header(shared_, header);
}

void Batch::set_missing_header(Header header) {
  if (!find_header(shared_, header.name)) put_header(shared_, header);
}

}  // namespace weir
