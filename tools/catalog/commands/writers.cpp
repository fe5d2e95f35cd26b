#include "tools/catalog/days/writers.hpp"

#include "core/log.hpp"
#include "core/text.hpp"
#include "tools/catalog/commands/commands.hpp"

namespace weir::catalog {

Answer writers(Workspace& workspace) {
  Rows rows{.columns = {"id", "host", "sink", "state", "zone", "mark", "updated", "data_folder"}};
  for (const auto& writer : find_writers(workspace.table_files(), workspace.table().location)) {
    std::string state = is_silent(writer, workspace.clock().now()) ? "silent" : "running";
    if (writer.stopped) state = "stopped";
    rows.cells.push_back({writer.id, writer.host, writer.sink, state, writer.zone.name(),
                          writer.zone.format(writer.mark), writer.zone.format(writer.updated),
                          writer.data_folder});
  }
  if (rows.cells.empty()) log::info("no Weir agent writes {}", workspace.table().location);
  return {.rows = std::move(rows)};
}

void retire_writer(Workspace& workspace, const std::string& id) {
  for (const std::string& root : possible_roots(workspace.table().location)) {
    if (!id.contains('/') && storage::remove_writer_record(workspace.table_files(), root, id)) {
      log::info("retired writer {}; if its agent ever runs again, it comes back", printable(id));
      return;
    }
  }
  throw UsageError(fmt::format("the table has no writer '{}'", printable(id)),
                   "see their ids with: weir-catalog writers");
}

}  // namespace weir::catalog
