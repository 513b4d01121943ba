// The AVX2 and AVX-512 parts share this way to gather without the gather instruction.
#pragma once

#include <immintrin.h>

#include <cstdint>

#include "common/portability.h"
#include "simd/target.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA::part {

/// Reads `kCount` entries into the lanes from `kFirst` on. A broadcast from memory is only a load,
/// and blends are the cheapest way to put lanes together.
template <int kFirst = 0, int kCount = 8, class Index>
CF_LANE_FN __m256i gatherEight(const uint32_t* table, const Index* indexes, uint32_t mask) {
  if constexpr (kCount == 1) {
    return _mm256_set1_epi32(static_cast<int>(table[indexes[kFirst] & mask]));
  } else {
    constexpr int kHalf = kCount / 2;
    constexpr int kUpperLanes = ((1 << kHalf) - 1) << (kFirst + kHalf);
    const __m256i lower = gatherEight<kFirst, kHalf>(table, indexes, mask);
    const __m256i upper = gatherEight<kFirst + kHalf, kHalf>(table, indexes, mask);
    return _mm256_blend_epi32(lower, upper, kUpperLanes);
  }
}

}  // namespace coldframe::CF_ISA::part
CF_END_ISA
