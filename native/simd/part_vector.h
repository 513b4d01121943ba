// Defines what the parts of every CPU instruction set have in common.
#pragma once

#include <cstdint>
#include <cstring>

#include "common/portability.h"
#include "simd/target.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA::part {

#if defined(CF_AVX512)
constexpr int kLanes = 16;
#elif defined(CF_AVX2)
constexpr int kLanes = 8;
#else
constexpr int kLanes = 4;
#endif
constexpr int kCount = kGroupLanes / kLanes;

using Ints = int32_t __attribute__((vector_size(kLanes * 4)));
using Unsigneds = uint32_t __attribute__((vector_size(kLanes * 4)));
using Floats = float __attribute__((vector_size(kLanes * 4)));
using Words = uint16_t __attribute__((vector_size(kLanes * 2)));
using Bytes = uint8_t __attribute__((vector_size(kLanes)));

template <class Vector>
CF_LANE_FN Vector loadVector(const void* source) {
  Vector vector;
  std::memcpy(&vector, source, sizeof vector);
  return vector;
}

template <class Vector>
CF_LANE_FN void storeVector(void* target, Vector vector) {
  std::memcpy(target, &vector, sizeof vector);
}

CF_LANE_FN int firstLane(int part) { return part * kLanes; }
CF_LANE_FN Ints broadcast(int32_t value) { return Ints{} + value; }
CF_LANE_FN Ints load(const int32_t* source) { return loadVector<Ints>(source); }
CF_LANE_FN void store(int32_t* target, Ints values) { storeVector(target, values); }
CF_LANE_FN Floats toFloats(Ints values) { return __builtin_convertvector(values, Floats); }
CF_LANE_FN Ints truncate(Floats values) { return __builtin_convertvector(values, Ints); }
CF_LANE_FN Floats reciprocal(Floats values) { return 1 / values; }

CF_LANE_FN Ints laneIndex(int part) {
  Ints index{};
  for (int lane = 0; lane < kLanes; ++lane) index[lane] = firstLane(part) + lane;
  return index;
}

CF_LANE_FN uint32_t sum(Ints values) {
  uint32_t total = 0;
  for (int lane = 0; lane < kLanes; ++lane) total += static_cast<uint32_t>(values[lane]);
  return total;
}

CF_LANE_FN void increment(uint32_t* counts, Ints index) {
  for (int lane = 0; lane < kLanes; ++lane) ++counts[index[lane]];
}

#ifndef CF_AVX512
/// A lane that is set has all its bits set.
using Flags = Ints;

CF_LANE_FN Flags less(Ints a, Ints b) { return a < b; }
CF_LANE_FN Flags equal(Ints a, Ints b) { return a == b; }
CF_LANE_FN Flags invert(Flags flags) { return ~flags; }
#endif

#if !defined(CF_AVX512) && !defined(CF_NEON)
/// Reads the length from the exponent of a float. Clearing the bit below the top one stops it
/// rounding up.
CF_LANE_FN Ints bitLength(Ints values) {
  constexpr int kMantissaBits = 23;
  constexpr int kExponentOfHalf = 126;
  const Ints exponent = (Ints)toFloats(values & ~(values >> 1)) >> kMantissaBits;
  return values < 0 ? broadcast(32) : (exponent - kExponentOfHalf) & (values != 0);
}
#endif

}  // namespace coldframe::CF_ISA::part
CF_END_ISA
