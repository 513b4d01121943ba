// Rescaled counts use only some of the integers in their range. Closing the gaps between those
// values shrinks every residual.
#pragma once

#include <cstdint>
#include <span>

#include "core/samples/side_stream.h"

namespace coldframe {

/// Replaces the values by their ranks, or divides out a common step, where that pays. Returns
/// whether it changed them. Dense values cost two bits and a look at a thousand of them.
bool closeGaps(std::span<int32_t> values, SideWriter& side);

/// As `closeGaps`, but by ranks only, and it writes nothing when it returns false.
bool tryRanks(std::span<int32_t> values, SideWriter& side);

void reopenGaps(std::span<int32_t> values, SideReader& side);

}  // namespace coldframe
