#include "tools/catalog/settings.hpp"

#include "config/substitution.hpp"
#include "core/program.hpp"
#include "storage/paths.hpp"

namespace weir::catalog {

Settings Settings::read(config::Section& keys) {
  const auto as_memory = [](std::string_view text) {
    const std::uint64_t size = config::as_size(text);
    if (size < (32 << 20)) {
      throw UsageError("counting needs more memory than that", "allow 32MiB or more");
    }
    return size;
  };
  return {
      .warehouse = keys.get({"warehouse", "",
                             "The folder for the catalog. `--warehouse` overrides it; by default "
                             "it is `$XDG_STATE_HOME/weir/warehouse`."},
                            storage::to_local_path),
      .settle = keys.get({"settle", "10m", "How long after its end a day can be complete."},
                         config::as_duration),
      .zone = keys.find({"timeZone", "",
                         "When days end, in a table that no Weir agent writes. By default, as in "
                         "the process's zone."},
                        TimeZone::named),
      .memory_limit = keys.get(
          {"memoryLimit", "1GiB",
           "Counting a day spills to the warehouse's disk rather than use more. At least `32MiB`."},
          as_memory),
      .threads = static_cast<unsigned>(
          keys.find({"threads", "", "How many threads count a day. By default, one for each core."},
                    config::AsInteger{.least = 1, .most = 1024})
              .value_or(usable_cores())),
  };
}

Settings Settings::load(const std::string& path) {
  config::Tree tree;
  config::Problems problems;
  if (!path.empty()) config::load_file(path, tree, problems);
  config::substitute(tree, "", {}, problems);
  config::Section keys(tree, problems, "", "the catalog", {path});
  Settings settings = read(keys);
  keys.warn_of_unknown_keys();
  problems.report();
  return settings;
}

}  // namespace weir::catalog
