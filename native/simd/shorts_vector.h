// Defines the parts of `Shorts` on a CPU, in the compiler's vector types. One holds as many lanes
// as two parts of `Lanes`.
#pragma once

#include <cstdint>
#include <utility>

#include "simd/lanes.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA::half {

constexpr int kLanes = 2 * part::kLanes;
constexpr int kCount = kGroupLanes / kLanes;

using Ints = int16_t __attribute__((vector_size(kLanes * 2)));
using Unsigneds = uint16_t __attribute__((vector_size(kLanes * 2)));

CF_LANE_FN Ints broadcast(int16_t value) { return Ints{} + value; }
CF_LANE_FN Ints load(const uint16_t* source, int p) {
  return part::loadVector<Ints>(source + p * kLanes);
}
CF_LANE_FN void store(uint16_t* target, int p, Ints values) {
  part::storeVector(target + p * kLanes, values);
}

#if defined(CF_AVX512)
CF_LANE_FN Ints min(Ints a, Ints b) { return (Ints)_mm512_min_epi16((__m512i)a, (__m512i)b); }
CF_LANE_FN Ints abs(Ints a) { return (Ints)_mm512_abs_epi16((__m512i)a); }
CF_LANE_FN part::Ints pickOfFour(const int32_t* table, part::Ints index) {
  const __m512 four = _mm512_broadcast_f32x4(part::loadVector<__m128>(table));
  return (part::Ints)_mm512_permutevar_ps(four, (__m512i)index);
}
#elif defined(CF_AVX2)
CF_LANE_FN Ints min(Ints a, Ints b) { return (Ints)_mm256_min_epi16((__m256i)a, (__m256i)b); }
CF_LANE_FN Ints abs(Ints a) { return (Ints)_mm256_abs_epi16((__m256i)a); }
CF_LANE_FN part::Ints pickOfFour(const int32_t* table, part::Ints index) {
  const __m256 four = _mm256_broadcast_ps(reinterpret_cast<const __m128*>(table));
  return (part::Ints)_mm256_permutevar_ps(four, (__m256i)index);
}
#elif defined(CF_NEON)
CF_LANE_FN Ints min(Ints a, Ints b) { return vminq_s16(a, b); }
CF_LANE_FN Ints abs(Ints a) { return vabsq_s16(a); }
#else
CF_LANE_FN Ints min(Ints a, Ints b) { return a < b ? a : b; }
CF_LANE_FN Ints abs(Ints a) { return a < 0 ? (Ints)(0 - (Unsigneds)a) : a; }
CF_LANE_FN part::Ints pickOfFour(const int32_t* table, part::Ints index) {
  const part::Flags odd = (index & 1) != 0;
  const auto ofTwo = [&](int first) {
    return part::select(odd, part::broadcast(table[first + 1]), part::broadcast(table[first]));
  };
  return part::select(index > 1, ofTwo(2), ofTwo(0));
}
#endif

/// Lane i gets lane `kSource(i)` of the two parts side by side.
template <int (*kSource)(int), int... kLane>
CF_LANE_FN Ints shuffle(Ints a, Ints b, std::integer_sequence<int, kLane...> /*lanes*/) {
  return __builtin_shufflevector(a, b, kSource(kLane)...);
}
template <int (*kSource)(int)>
CF_LANE_FN Ints shuffle(Ints a, Ints b) {
  return shuffle<kSource>(a, b, std::make_integer_sequence<int, kLanes>{});
}

template <int kEdge>
constexpr int laneBelow(int lane) {
  return lane == 0 ? kLanes + kEdge : lane - 1;
}
template <int kEdge>
constexpr int laneAbove(int lane) {
  return lane == kLanes - 1 ? kLanes + kEdge : lane + 1;
}

CF_LANE_FN Ints fromBelow(Ints a, Ints below) { return shuffle<laneBelow<kLanes - 1>>(a, below); }
CF_LANE_FN Ints fromAbove(Ints a, Ints above) { return shuffle<laneAbove<0>>(a, above); }
CF_LANE_FN Ints firstFromBelow(Ints a, Ints edge) { return shuffle<laneBelow<0>>(a, edge); }
CF_LANE_FN Ints lastFromAbove(Ints a, Ints edge) { return shuffle<laneAbove<kLanes - 1>>(a, edge); }

template <int kSide>
constexpr int widened(int lane) {
  return lane % 2 * kLanes + kSide * part::kLanes + lane / 2;
}
constexpr int narrowed(int lane) { return 2 * lane; }

CF_LANE_FN part::Ints widen(const Ints* values, int p) {
  return (part::Ints)(p % 2 == 0 ? shuffle<widened<0>>(values[p / 2], Ints{})
                                 : shuffle<widened<1>>(values[p / 2], Ints{}));
}
CF_LANE_FN Ints narrow(const part::Ints* values, int p) {
  return shuffle<narrowed>((Ints)values[2 * p], (Ints)values[2 * p + 1]);
}

/// Shuffles are quickest when they stay within 128 bits.
constexpr int kRun = 8;

template <int kSide>
constexpr int zipped(int lane) {
  return lane % 2 * kLanes + lane / kRun * kRun + kSide * kRun / 2 + lane % kRun / 2;
}
constexpr int unzipped(int lane) {
  return lane % kRun / (kRun / 2) * kLanes + lane / kRun * kRun + lane % (kRun / 2) * 2;
}

CF_LANE_FN part::Ints zip(const Ints* low, const Ints* high, int p) {
  return (part::Ints)(p % 2 == 0 ? shuffle<zipped<0>>(low[p / 2], high[p / 2])
                                 : shuffle<zipped<1>>(low[p / 2], high[p / 2]));
}
CF_LANE_FN Ints narrowZipped(const part::Ints* values, int p) {
  return shuffle<unzipped>((Ints)values[2 * p], (Ints)values[2 * p + 1]);
}

}  // namespace coldframe::CF_ISA::half
CF_END_ISA
