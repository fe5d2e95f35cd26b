#include "core/log.hpp"
#include "tools/catalog/commands/commands.hpp"
#include "tools/catalog/commands/figure_rows.hpp"
#include "tools/catalog/metrics/history.hpp"

namespace weir::catalog {
namespace {

/// The next day's figures, from the catalog where they still hold.
Figures figures_of(Day day, Workspace& workspace, Survey& survey, History& history) {
  const auto found = survey.registered.find(day);
  const bool registered = found != survey.registered.end();
  if (!registered || !found->second.complete) {
    const DayFiles files = workspace.files_of(day, survey);
    if (!registered ||
        Changes::between(workspace.catalog().counted_files(workspace.table(), day), files)
            .call_for_recount()) {
      return history.count(day, files.to_read()).figures;
    }
  }
  history.carry(day, found->second.counted);
  return found->second.counted.figures;
}

}  // namespace

Answer metrics(Workspace& workspace, DayRange range) {
  if (range.from > range.to) throw UsageError("--from is after --to", "swap them");
  const auto lock = workspace.lock_for_reading();
  Survey survey = workspace.survey();
  std::set<Day> days = survey.days();
  days.erase(days.upper_bound(range.to), days.end());

  Answer answer{.rows = figure_columns()};
  if (days.lower_bound(range.from) == days.end()) {
    log::info("{} has no day to show", workspace.table().location);
    return answer;
  }
  History history(workspace.resources());
  bool is_final = true;
  for (const Day day : days) {
    is_final = is_final && survey.registered.contains(day) && survey.registered.at(day).complete;
    try {
      const Figures figures = figures_of(day, workspace, survey, history);
      if (day >= range.from) add_figure_row(answer.rows, day, figures, is_final);
    } catch (const Error& error) {
      log::error("{} is left out: {}", format_day(day), error.what());
      answer.status = ExitStatus::failed;
      is_final = false;
    }
  }
  history.discard_new_files();
  return answer;
}

}  // namespace weir::catalog
