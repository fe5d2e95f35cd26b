#pragma once

#include "sinks/registry.hpp"
#include "sinks/rolling/options.hpp"

namespace weir::sinks {

/// Finds the writer that this sink was before its state was lost, publishes the whole lines of the
/// files that it had open, and removes its record.
void salvage_open_files(const RollingOptions& options, const Context& context);

}  // namespace weir::sinks
