// A part is eight lanes in an AVX2 register.
#pragma once

#include <immintrin.h>

#include "simd/gather_avx2.h"
#include "simd/part_vector.h"
#include "simd/word_shuffles.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA::part {

CF_LANE_FN Ints load(const uint8_t* source) {
  return (Ints)_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(loadVector<int64_t>(source)));
}
CF_LANE_FN Ints load(const uint16_t* source) {
  return (Ints)_mm256_cvtepu16_epi32(loadVector<__m128i>(source));
}
CF_LANE_FN Ints load(const int16_t* source) {
  return (Ints)_mm256_cvtepi16_epi32(loadVector<__m128i>(source));
}

CF_LANE_FN __m128i lowWords(Ints values) {
  const auto masked = (__m256i)(values & 0xffff);
  return _mm_packus_epi32(_mm256_castsi256_si128(masked), _mm256_extracti128_si256(masked, 1));
}

CF_LANE_FN void store(uint8_t* target, Ints values) {
  const __m128i words = lowWords(values & 0xff);
  storeVector(target, _mm_cvtsi128_si64(_mm_packus_epi16(words, words)));
}
CF_LANE_FN void store(uint16_t* target, Ints values) { storeVector(target, lowWords(values)); }

CF_LANE_FN Ints select(Flags flags, Ints ifSet, Ints ifClear) {
  return (Ints)_mm256_blendv_ps((__m256)ifClear, (__m256)ifSet, (__m256)flags);
}

CF_LANE_FN uint32_t ballot(Flags flags) {
  return static_cast<uint32_t>(_mm256_movemask_ps((__m256)flags));
}

CF_LANE_FN Ints min(Ints a, Ints b) { return (Ints)_mm256_min_epi32((__m256i)a, (__m256i)b); }
CF_LANE_FN Ints max(Ints a, Ints b) { return (Ints)_mm256_max_epi32((__m256i)a, (__m256i)b); }
CF_LANE_FN Ints abs(Ints a) { return (Ints)_mm256_abs_epi32((__m256i)a); }

CF_LANE_FN Ints gather(const int32_t* table, Ints index) {
  return (Ints)_mm256_i32gather_epi32(table, (__m256i)index, sizeof(int32_t));
}

CF_LANE_FN Ints gather(const uint8_t* table, Ints index) {
  return (Ints)_mm256_i32gather_epi32(reinterpret_cast<const int*>(table), (__m256i)index, 1) &
         0xff;
}

template <class Index>
CF_LANE_FN Ints gatherAt(const uint32_t* table, const Index* indexes, uint32_t mask) {
  return (Ints)gatherEight(table, indexes, mask);
}

CF_LANE_FN Ints dotPairs(Ints a, Ints b) { return (Ints)_mm256_madd_epi16((__m256i)a, (__m256i)b); }

CF_LANE_FN uint16_t* pushWords(uint16_t* cursor, Ints values, Flags flags) {
  const uint32_t votes = ballot(flags);
  storeVector(cursor - kLanes,
              _mm_shuffle_epi8(lowWords(values), loadVector<__m128i>(kWordShuffles.toTop[votes])));
  return cursor - __builtin_popcount(votes);
}

CF_LANE_FN Ints takeWords(const uint8_t*& cursor, Flags flags) {
  const uint32_t votes = ballot(flags);
  const __m128i words = _mm_shuffle_epi8(loadVector<__m128i>(cursor),
                                         loadVector<__m128i>(kWordShuffles.toLanes[votes]));
  cursor += __builtin_popcount(votes) * sizeof(uint16_t);
  return (Ints)_mm256_cvtepu16_epi32(words);
}

}  // namespace coldframe::CF_ISA::part
CF_END_ISA
