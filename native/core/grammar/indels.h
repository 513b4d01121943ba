// Looks for an alignment's continuation after a short insertion or deletion.
#pragma once

#include <optional>

#include "core/grammar/anchors.h"
#include "core/grammar/sources.h"

namespace coldframe::grammar {

/// If the bases after a mismatch fit a nearby diagonal much better, an anchor on that one. It
/// starts after the mismatch.
std::optional<Anchor> findIndel(const Sources& sources, const Diagonal& diagonal,
                                uint32_t mismatch);

}  // namespace coldframe::grammar
