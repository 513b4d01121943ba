// Defines the parts of `Shorts` on a GPU, with one value in each thread of a warp.
#pragma once

#include <cstdint>

#include "simd/lanes.h"

namespace coldframe::CF_ISA::half {

constexpr int kCount = 1;

using Ints = int16_t;
using Unsigneds = uint16_t;

CF_LANE_FN Ints broadcast(int16_t value) { return value; }
CF_LANE_FN Ints load(const uint16_t* source, int p) {
  return static_cast<Ints>(source[part::firstLane(p)]);
}
CF_LANE_FN void store(uint16_t* target, int p, Ints value) { target[part::firstLane(p)] = value; }

CF_LANE_FN Ints min(Ints a, Ints b) { return a < b ? a : b; }
CF_LANE_FN Ints abs(Ints a) { return static_cast<Ints>(a < 0 ? -a : a); }

CF_LANE_FN Ints fromBelow(Ints value, Ints edge) {
  const auto moved = static_cast<Ints>(__shfl_up_sync(part::kWholeWarp, int32_t{value}, 1));
  return part::firstLane(0) == 0 ? edge : moved;
}
CF_LANE_FN Ints fromAbove(Ints value, Ints edge) {
  const auto moved = static_cast<Ints>(__shfl_down_sync(part::kWholeWarp, int32_t{value}, 1));
  return part::firstLane(0) == kGroupLanes - 1 ? edge : moved;
}
CF_LANE_FN Ints firstFromBelow(Ints value, Ints edge) { return fromBelow(value, edge); }
CF_LANE_FN Ints lastFromAbove(Ints value, Ints edge) { return fromAbove(value, edge); }

CF_LANE_FN part::Ints widen(const Ints* values, int p) { return static_cast<Unsigneds>(values[p]); }
CF_LANE_FN Ints narrow(const part::Ints* values, int p) { return static_cast<Ints>(values[p]); }
CF_LANE_FN part::Ints zip(const Ints* low, const Ints* high, int p) {
  return high[p] * (1 << 16) + widen(low, p);
}
CF_LANE_FN Ints narrowZipped(const part::Ints* values, int p) { return narrow(values, p); }

CF_LANE_FN part::Ints pickOfFour(const int32_t* table, part::Ints index) { return table[index]; }

}  // namespace coldframe::CF_ISA::half
