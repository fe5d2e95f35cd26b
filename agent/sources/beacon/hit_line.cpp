#include "agent/sources/beacon/hit_line.hpp"

#include "core/text.hpp"

namespace weir::beacon {
namespace {

namespace hit_row = storage::hit_row;

/// The value of each byte as a hex digit, or -1.
constexpr auto hex_values = [] {
  std::array<int, 256> values{};
  values.fill(-1);
  for (int digit = 0; digit < 16; ++digit) {
    values.at("0123456789abcdef"[digit]) = values.at("0123456789ABCDEF"[digit]) = digit;
  }
  return values;
}();

/// Consumes a %XX and appends its byte.
bool consume_byte_escape(std::string_view& text, std::string& out) {
  if (text.size() < 3) return false;
  const int high = hex_values[static_cast<unsigned char>(text[1])];
  const int low = hex_values[static_cast<unsigned char>(text[2])];
  if (high < 0 || low < 0) return false;
  out += static_cast<char>((high * 16) + low);
  text.remove_prefix(3);
  return true;
}

}  // namespace

std::string_view HitLine::build(const Parameters& parameters, std::string_view client) {
  line_.clear();
  for (const auto& value : parameters) {
    if (value) {
      hit_row::append_field(line_, decode(*value));
    } else {
      line_ += hit_row::null_text;
    }
    line_ += hit_row::delimiter;
  }
  return line_ += client;
}

std::string_view HitLine::decode(std::string_view value) {
  if (!value.contains('%')) return value;
  decoded_.clear();
  while (!value.empty()) {
    if (value.front() == '%' &&
        (consume_byte_escape(value, decoded_) || consume_utf16_escape(value, "%u", decoded_))) {
      continue;
    }
    const std::string_view plain = value.substr(0, value.find('%', 1));
    decoded_ += plain;
    value.remove_prefix(plain.size());
  }
  return decoded_;
}

}  // namespace weir::beacon
