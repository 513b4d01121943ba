// A part is sixteen lanes in an AVX-512 register.
#pragma once

// GCC 12 wrongly warns about the intrinsics' deliberately undefined operands (its bug 105593).
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

#include "simd/gather_avx2.h"
#include "simd/part_vector.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA::part {

using Flags = __mmask16;

CF_LANE_FN Ints load(const uint8_t* source) {
  return (Ints)_mm512_cvtepu8_epi32(loadVector<__m128i>(source));
}
CF_LANE_FN Ints load(const uint16_t* source) {
  return (Ints)_mm512_cvtepu16_epi32(loadVector<__m256i>(source));
}
CF_LANE_FN Ints load(const int16_t* source) {
  return (Ints)_mm512_cvtepi16_epi32(loadVector<__m256i>(source));
}
CF_LANE_FN void store(uint8_t* target, Ints values) {
  storeVector(target, _mm512_cvtepi32_epi8((__m512i)values));
}
CF_LANE_FN void store(uint16_t* target, Ints values) {
  storeVector(target, _mm512_cvtepi32_epi16((__m512i)values));
}

CF_LANE_FN Flags less(Ints a, Ints b) { return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b); }
CF_LANE_FN Flags equal(Ints a, Ints b) { return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b); }
CF_LANE_FN Flags invert(Flags flags) { return _knot_mask16(flags); }
CF_LANE_FN uint32_t ballot(Flags flags) { return flags; }

CF_LANE_FN Ints select(Flags flags, Ints ifSet, Ints ifClear) {
  return (Ints)_mm512_mask_blend_epi32(flags, (__m512i)ifClear, (__m512i)ifSet);
}

CF_LANE_FN Ints bitLength(Ints values) { return 32 - (Ints)_mm512_lzcnt_epi32((__m512i)values); }

CF_LANE_FN Ints min(Ints a, Ints b) { return (Ints)_mm512_min_epi32((__m512i)a, (__m512i)b); }
CF_LANE_FN Ints max(Ints a, Ints b) { return (Ints)_mm512_max_epi32((__m512i)a, (__m512i)b); }
CF_LANE_FN Ints abs(Ints a) { return (Ints)_mm512_abs_epi32((__m512i)a); }

CF_LANE_FN Ints gather(const int32_t* table, Ints index) {
  return (Ints)_mm512_i32gather_epi32((__m512i)index, table, sizeof(int32_t));
}

CF_LANE_FN Ints gather(const uint8_t* table, Ints index) {
  return (Ints)_mm512_i32gather_epi32((__m512i)index, table, 1) & 0xff;
}

template <class Index>
CF_LANE_FN Ints gatherAt(const uint32_t* table, const Index* indexes, uint32_t mask) {
  return (Ints)_mm512_inserti64x4(_mm512_castsi256_si512(gatherEight(table, indexes, mask)),
                                  gatherEight(table, indexes + kLanes / 2, mask), 1);
}

CF_LANE_FN Ints dotPairs(Ints a, Ints b) { return (Ints)_mm512_madd_epi16((__m512i)a, (__m512i)b); }

/// Compresses in a register: the form that writes to memory is many times slower on Zen 4.
CF_LANE_FN uint16_t* pushWords(uint16_t* cursor, Ints values, Flags flags) {
  const int count = __builtin_popcount(flags);
  const __m512i packed = _mm512_mask_compress_epi32((__m512i)values, flags, (__m512i)values);
  cursor -= count;
  _mm256_mask_storeu_epi16(cursor, static_cast<Flags>(_bzhi_u32(0xffff, count)),
                           _mm512_cvtepi32_epi16(packed));
  return cursor;
}

CF_LANE_FN Ints takeWords(const uint8_t*& cursor, Flags flags) {
  const __m512i words = _mm512_cvtepu16_epi32(loadVector<__m256i>(cursor));
  cursor += __builtin_popcount(flags) * sizeof(uint16_t);
  return (Ints)_mm512_mask_expand_epi32(words, flags, words);
}

}  // namespace coldframe::CF_ISA::part
CF_END_ISA
