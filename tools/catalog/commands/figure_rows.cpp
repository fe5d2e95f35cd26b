#include "tools/catalog/commands/figure_rows.hpp"

namespace weir::catalog {
namespace {

Cell to_cell(std::uint64_t count) { return Number{std::to_string(count)}; }
Cell to_cell(const Mean& value) { return value ? Cell(Number{*value}) : Cell(); }

}  // namespace

Rows figure_columns() {
  Rows rows{.columns = {"day"}};
  const Figures any;
  any.for_each(
      [&](std::string_view name, const auto& /*value*/) { rows.columns.emplace_back(name); });
  rows.columns.emplace_back("final");
  return rows;
}

void add_figure_row(Rows& rows, Day day, const Figures& figures, bool is_final) {
  std::vector<Cell>& row = rows.cells.emplace_back();
  row.emplace_back(format_day(day));
  figures.for_each(
      [&](std::string_view /*name*/, const auto& value) { row.push_back(to_cell(value)); });
  row.emplace_back(is_final);
}

}  // namespace weir::catalog
