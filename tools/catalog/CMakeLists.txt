add_library(weir_catalog STATIC
  output.cpp settings.cpp
  commands/figure_rows.cpp commands/metrics.cpp commands/nightly.cpp commands/partitions.cpp commands/workspace.cpp
  commands/writers.cpp
  days/completeness.cpp days/day_folders.cpp days/writers.cpp
  metastore/catalog.cpp metastore/sqlite.cpp
  metrics/day_scan.cpp metrics/figures.cpp metrics/first_seen.cpp metrics/history.cpp
  metrics/key_file.cpp metrics/parallel.cpp metrics/progress_line.cpp metrics/scratch.cpp
  tables/row_scanner.cpp tables/separators.cpp)
target_link_libraries(weir_catalog
  PUBLIC weir_config weir_storage xxhash
  PRIVATE Boost::json hwy::hwy SQLite3::SQLite3)

add_executable(weir-catalog main.cpp)
target_link_libraries(weir-catalog PRIVATE weir_catalog CLI11::CLI11)
