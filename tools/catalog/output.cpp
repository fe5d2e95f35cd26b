#include "tools/catalog/output.hpp"

#include <algorithm>

#include <boost/json/serialize.hpp>
#include <fmt/ranges.h>

#include "core/text.hpp"

namespace weir::catalog {
namespace {

using Line = std::vector<std::string>;

std::string as_terminal_text(const std::string& text) { return printable(text, std::string::npos); }

std::string as_json_text(const std::string& text) {
  return boost::json::serialize(boost::json::string_view(text));
}

std::string as_csv_text(const std::string& raw) {
  std::string text = as_terminal_text(raw);
  if (text.find_first_of("=+-@") == 0) text.insert(0, "'");
  if (text.find_first_of(",\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::vector<Line> spell(const Rows& rows, std::string_view null,
                        std::string (*as_text)(const std::string&)) {
  std::vector<Line> lines;
  for (const std::vector<Cell>& row : rows.cells) {
    Line& line = lines.emplace_back();
    for (const Cell& cell : row) {
      if (const auto* text = std::get_if<std::string>(&cell)) {
        line.push_back(as_text(*text));
      } else if (const auto* number = std::get_if<Number>(&cell)) {
        line.push_back(number->digits);
      } else if (const auto* flag = std::get_if<bool>(&cell)) {
        line.emplace_back(*flag ? "true" : "false");
      } else {
        line.emplace_back(null);
      }
    }
  }
  return lines;
}

std::string join_lines(const std::vector<Line>& lines, std::string_view separator) {
  std::string out;
  for (const Line& line : lines) out += fmt::format("{}\n", fmt::join(line, separator));
  return out;
}

std::string render_table(const Rows& rows) {
  std::vector<Line> lines = spell(rows, "NULL", as_terminal_text);
  lines.insert(lines.begin(), rows.columns);
  for (std::size_t column = 0; column < rows.columns.size(); ++column) {
    const bool numeric = std::ranges::any_of(
        rows.cells, [&](const auto& row) { return std::holds_alternative<Number>(row[column]); });
    if (!numeric && column + 1 == rows.columns.size()) break;
    std::size_t width = 0;
    for (const Line& line : lines) width = std::max(width, line[column].size());
    for (Line& line : lines) {
      line[column] = numeric ? fmt::format("{:>{}}", line[column], width)
                             : fmt::format("{:<{}}", line[column], width);
    }
  }
  return join_lines(lines, "  ");
}

std::string render_json(const Rows& rows) {
  Line objects;
  for (Line& line : spell(rows, "null", as_json_text)) {
    for (std::size_t column = 0; column < line.size(); ++column) {
      line[column].insert(0, as_json_text(rows.columns[column]) + ": ");
    }
    objects.push_back(fmt::format("\n  {{{}}}", fmt::join(line, ", ")));
  }
  return fmt::format("[{}{}]\n", fmt::join(objects, ","), objects.empty() ? "" : "\n");
}

}  // namespace

std::string Rows::render(Format format) const {
  switch (format) {
    case Format::tsv:
      return join_lines(spell(*this, "NULL", as_terminal_text), "\t");
    case Format::csv:
      return join_lines({columns}, ",") + join_lines(spell(*this, "", as_csv_text), ",");
    case Format::json:
      return render_json(*this);
    case Format::table:
      break;
  }
  return cells.empty() ? "" : render_table(*this);
}

}  // namespace weir::catalog
