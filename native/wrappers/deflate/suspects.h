// Tells from a run's blocks which writers and settings may have made it.
#pragma once

#include <vector>

#include "wrappers/deflate/parsed_run.h"

namespace coldframe::deflate {

/// Finds regular restarts by the empty blocks that writers put at most of them.
Restarts findRestarts(const ParsedRun& run);

/// Returns the models that are worth a trial, likeliest first.
std::vector<Model> suspectsOf(const ParsedRun& run, uint8_t likelyLevel);

}  // namespace coldframe::deflate
