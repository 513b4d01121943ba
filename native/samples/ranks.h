// Rescaled counts use only some of the integers in their range. Closing the gaps between those
// values shrinks every residual.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "samples/side_stream.h"

namespace coldframe {

/// Replaces the values by their ranks, or divides out a common step, where that saves space.
/// Returns whether it changed them. Dense values cost only two bits and about a thousand probes.
bool closeGaps(std::span<int32_t> values, SideWriter& side);

/// Works like `closeGaps`, but tries only ranks, and writes nothing when it returns false.
bool tryRanks(std::span<int32_t> values, SideWriter& side);

/// A value `v` stands for `table[v]` if it is a rank, and otherwise for `origin + step × v`.
struct GapMap {
  uint32_t step = 1;
  uint32_t origin = 0;
  bool hasRanks = false;
  std::vector<uint32_t> table;
};

GapMap readGapMap(SideReader& side);

/// Reads a gap map, and undoes it.
void reopenGaps(std::span<int32_t> values, SideReader& side);

}  // namespace coldframe
