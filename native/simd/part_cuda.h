// A part is one lane in each thread of a warp. Blocks are one-dimensional and made of whole warps.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "common/portability.h"

namespace coldframe::CF_ISA::part {

constexpr int kCount = 1;
constexpr uint32_t kWholeWarp = 0xffffffff;

using Ints = int32_t;
using Unsigneds = uint32_t;
using Floats = float;
using Flags = bool;

CF_LANE_FN int firstLane(int /*part*/) { return static_cast<int>(threadIdx.x % kGroupLanes); }
CF_LANE_FN Ints laneIndex(int part) { return firstLane(part); }
CF_LANE_FN Ints broadcast(int32_t value) { return value; }

template <class T>
CF_LANE_FN Ints load(const T* source) {
  return *source;
}
template <class T>
CF_LANE_FN void store(T* target, Ints value) {
  *target = static_cast<T>(value);
}

CF_LANE_FN Floats toFloats(Ints value) { return static_cast<float>(value); }
CF_LANE_FN Ints truncate(Floats value) { return static_cast<int32_t>(value); }
CF_LANE_FN Floats reciprocal(Floats value) { return __fdividef(1, value); }

CF_LANE_FN Flags less(Ints a, Ints b) { return a < b; }
CF_LANE_FN Flags equal(Ints a, Ints b) { return a == b; }
CF_LANE_FN Flags invert(Flags flag) { return !flag; }
CF_LANE_FN Ints select(Flags flag, Ints ifSet, Ints ifClear) { return flag ? ifSet : ifClear; }
CF_LANE_FN Ints bitLength(Ints value) { return coldframe::bitLength(static_cast<uint32_t>(value)); }
CF_LANE_FN Ints min(Ints a, Ints b) { return a < b ? a : b; }
CF_LANE_FN Ints max(Ints a, Ints b) { return a < b ? b : a; }
CF_LANE_FN Ints abs(Ints a) { return a < 0 ? (Ints)(0 - (Unsigneds)a) : a; }

template <class T>
CF_LANE_FN Ints gather(const T* table, Ints index) {
  return table[index];
}
template <class Index>
CF_LANE_FN Ints gatherAt(const uint32_t* table, const Index* indexes, uint32_t mask) {
  return static_cast<Ints>(table[*indexes & mask]);
}

CF_LANE_FN void increment(uint32_t* counts, Ints index) { atomicAdd(counts + index, 1U); }
CF_LANE_FN uint32_t ballot(Flags flag) { return __ballot_sync(kWholeWarp, flag); }

CF_LANE_FN uint32_t sum(Ints value) {
  auto total = static_cast<uint32_t>(value);
  for (int distance = kGroupLanes / 2; distance > 0; distance /= 2) {
    total += __shfl_xor_sync(kWholeWarp, total, distance);
  }
  return total;
}

CF_LANE_FN Ints dotPairs(Ints a, Ints b) {
  const int32_t low = static_cast<int16_t>(a) * static_cast<int16_t>(b);
  return static_cast<Ints>(static_cast<uint32_t>(low) +
                           static_cast<uint32_t>((a >> 16) * (b >> 16)));
}

CF_LANE_FN int votesBelowThisLane(uint32_t votes) {
  return __popc(votes & ((1U << firstLane(0)) - 1));
}

CF_LANE_FN uint16_t* pushWords(uint16_t* cursor, Ints value, Flags flag) {
  const uint32_t votes = ballot(flag);
  cursor -= __popc(votes);
  if (flag) cursor[votesBelowThisLane(votes)] = static_cast<uint16_t>(value);
  return cursor;
}

}  // namespace coldframe::CF_ISA::part
