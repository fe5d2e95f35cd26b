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

/// The byte that the %XX at the start of `text` stands for, or a negative number.
int escaped_byte(std::string_view text) {
  if (text.size() < 3) return -1;
  return (hex_values[static_cast<unsigned char>(text[1])] * 16) |
         hex_values[static_cast<unsigned char>(text[2])];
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
  if (decoded_.size() < value.size()) decoded_.resize(value.size());  // Decoding never lengthens.
  char* const begin = decoded_.data();
  char* out = begin;
  while (!value.empty()) {
    if (value.front() == '%') {
      if (const int byte = escaped_byte(value); byte >= 0) {
        *out++ = static_cast<char>(byte);
        value.remove_prefix(3);
        continue;
      }
      std::string character;
      if (std::string_view rest = value; consume_utf16_escape(rest, "%u", character)) {
        out += character.copy(out, character.size());
        value = rest;
        continue;
      }
    }
    *out++ = value.front();
    value.remove_prefix(1);
  }
  return {begin, out};
}

}  // namespace weir::beacon
