// Looks for an alignment's continuation after a short insertion or deletion.
#pragma once

#include <optional>

#include "codecs/grammar/anchors.h"
#include "codecs/grammar/sources.h"

namespace coldframe::grammar {

/// Returns an anchor on a nearby diagonal, if the bases after a mismatch fit that one much better.
/// The anchor starts after the mismatch.
std::optional<Anchor> findIndel(const Sources& sources, const Diagonal& diagonal,
                                uint32_t mismatch);

}  // namespace coldframe::grammar
