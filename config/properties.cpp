// The grammar of java.util.Properties, over UTF-8.

#include <algorithm>

#include <fmt/format.h>

#include "config/tree.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace weir::config {
namespace {

constexpr std::string_view blanks = " \t\f";

std::string_view skip_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(blanks), text.size()));
}

/// Yields lines with their continuations joined, passing over comments and blank lines.
class LogicalLines {
 public:
  explicit LogicalLines(std::string_view text) : rest_(text) {}

  std::optional<std::string> next() {
    std::string joined;
    while (!rest_.empty()) {
      const std::string_view line = skip_blanks(next_physical_line());
      if (joined.empty()) {
        if (line.empty() || line.front() == '#' || line.front() == '!') continue;
        first_line_ = lines_read_;
      }
      joined += line;
      const std::size_t backslashes = line.size() - (line.find_last_not_of('\\') + 1);
      if (backslashes % 2 == 0) break;
      joined.pop_back();
    }
    if (joined.empty()) return std::nullopt;
    return joined;
  }

  /// Where the line last returned began.
  [[nodiscard]] int first_line() const { return first_line_; }

 private:
  std::string_view next_physical_line() {
    const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
    rest_.remove_prefix(line.size());
    consume_prefix(rest_, "\r");
    consume_prefix(rest_, "\n");
    ++lines_read_;
    return line;
  }

  std::string_view rest_;
  int lines_read_ = 0;
  int first_line_ = 0;
};

std::pair<std::string_view, std::string_view> split_key_and_value(std::string_view line) {
  std::size_t end = 0;
  while (end < line.size() && line[end] != '=' && line[end] != ':' && !blanks.contains(line[end])) {
    end += line[end] == '\\' ? 2 : 1;
  }
  end = std::min(end, line.size());
  std::string_view value = skip_blanks(line.substr(end));
  if (!consume_prefix(value, "=")) consume_prefix(value, ":");
  return {line.substr(0, end), value};
}

/// Sets `lost_backslash` to the first letter whose backslash meant nothing, as in \d.
std::string unescape(std::string_view text, char& lost_backslash) {
  constexpr std::string_view letters = "tnrf";
  constexpr std::string_view meanings = "\t\n\r\f";
  std::string out;
  while (!text.empty()) {
    if (consume_utf16_escape(text, "\\u", out)) continue;
    if (text.starts_with("\\u")) {
      throw Error(fmt::format("'{}' is not a \\uXXXX escape", printable(text.substr(0, 6))),
                  R"(write \\ for a backslash, or give four hex digits)");
    }
    const bool escaped = text.size() > 1 && consume_prefix(text, "\\");
    const std::size_t length = utf8_length(text);
    if (length == 0) throw Error("this line is not UTF-8", "save the file as UTF-8");
    if (escaped && letters.contains(text.front())) {
      out += meanings[letters.find(text.front())];
    } else {
      out += text.substr(0, length);
      const bool is_letter = std::isalpha(static_cast<unsigned char>(text.front())) != 0;
      if (escaped && is_letter && lost_backslash == 0) lost_backslash = text.front();
    }
    text.remove_prefix(length);
  }
  return out;
}

}  // namespace

void parse_properties(std::string_view text, const std::string& file, Tree& tree,
                      Problems& problems) {
  LogicalLines lines(text);
  while (const auto line = lines.next()) {
    const auto [key, value] = split_key_and_value(*line);
    Entry entry{.key = std::string(key),
                .value = std::string(value),
                .where = {.file = file, .line = lines.first_line()}};
    char lost_backslash = 0;
    try {
      entry.key = unescape(key, lost_backslash);
      entry.value = unescape(value, lost_backslash);
    } catch (const Error& error) {
      problems.error(entry.where, error.cause(), error.fix());
      entry.faulty = true;
    }
    if (lost_backslash != 0) {
      problems.warning(entry.where, fmt::format(R"('\{0}' is read as '{0}')", lost_backslash),
                       fmt::format(R"(write \\{} to keep the backslash)", lost_backslash));
    }
    tree.set(std::move(entry), problems);
  }
}

}  // namespace weir::config
