// A whole row in registers: one with AVX2, and otherwise two.
#pragma once

#include <bit>
#include <cstring>

#include "codecs/reads/rows.h"
#include "common/portability.h"
#include "simd/target.h"

#ifdef CF_AVX2
#include <immintrin.h>
#endif

// Texts are coded one symbol at a time, and so are compiled only once.
#ifndef CF_ISA
#define CF_ISA portable
#endif

CF_BEGIN_ISA
namespace coldframe::CF_ISA::row_vector {

using reads::HalfRow;
using reads::Row;
namespace half_row = reads::half_row;

#ifdef CF_AVX2

using RowVector = uint16_t __attribute__((vector_size(32)));

CF_LANE_FN RowVector all(uint32_t value) { return RowVector{} + static_cast<uint16_t>(value); }
CF_LANE_FN HalfRow lowOf(RowVector a) { return (HalfRow)_mm256_castsi256_si128((__m256i)a); }
CF_LANE_FN HalfRow highOf(RowVector a) { return (HalfRow)_mm256_extracti128_si256((__m256i)a, 1); }
CF_LANE_FN RowVector load(const Row& row) {
  return (RowVector)_mm256_load_si256((const __m256i*)&row);
}
CF_LANE_FN void store(Row& row, RowVector a) { _mm256_store_si256((__m256i*)&row, (__m256i)a); }

CF_LANE_FN RowVector highProduct(RowVector a, RowVector b) {
  return (RowVector)_mm256_mulhi_epu16((__m256i)a, (__m256i)b);
}

CF_LANE_FN RowVector doubledOrFull(RowVector a) {
  return (RowVector)_mm256_adds_epu16((__m256i)a, (__m256i)a);
}

CF_LANE_FN RowVector runningSums(RowVector a) {
  a += (RowVector)_mm256_slli_si256((__m256i)a, 2);
  a += (RowVector)_mm256_slli_si256((__m256i)a, 4);
  a += (RowVector)_mm256_slli_si256((__m256i)a, 8);
  const __m256i last = _mm256_shuffle_epi8((__m256i)a, _mm256_set1_epi16(0x0f0e));
  return a + (RowVector)_mm256_permute2x128_si256(last, last, 0x08);
}

CF_LANE_FN uint32_t countBelow(RowVector values, uint32_t limit) {
  const __m256i isBelow = _mm256_cmpgt_epi16((__m256i)all(limit), (__m256i)values);
  return std::popcount<uint32_t>(_mm256_movemask_epi8(isBelow)) / 2;
}

#else

using RowVector = Row;

CF_LANE_FN Row all(uint32_t value) { return {half_row::all(value), half_row::all(value)}; }
CF_LANE_FN HalfRow lowOf(Row a) { return a.low; }
CF_LANE_FN HalfRow highOf(Row a) { return a.high; }
CF_LANE_FN Row load(const Row& row) { return {row.low, row.high}; }
CF_LANE_FN void store(Row& row, Row a) { row = {a.low, a.high}; }
CF_LANE_FN Row operator+(Row a, Row b) { return {a.low + b.low, a.high + b.high}; }
CF_LANE_FN Row operator-(Row a, Row b) { return {a.low - b.low, a.high - b.high}; }
CF_LANE_FN Row operator&(Row a, Row b) { return {a.low & b.low, a.high & b.high}; }
CF_LANE_FN Row operator~(Row a) { return {~a.low, ~a.high}; }
CF_LANE_FN Row operator>>(Row a, uint32_t count) { return {a.low >> count, a.high >> count}; }

CF_LANE_FN Row highProduct(Row a, Row b) {
  return {half_row::highProduct(a.low, b.low), half_row::highProduct(a.high, b.high)};
}

/// Twice each value, or 65535 if that is less.
CF_LANE_FN Row doubledOrFull(Row a) {
#ifdef __aarch64__
  const auto doubled = [](HalfRow x) { return vqaddq_u16(x, x); };
#else
  const auto doubled = [](HalfRow x) { return x << 1 | (HalfRow)((reads::SignedHalfRow)x >> 15); };
#endif
  return {doubled(a.low), doubled(a.high)};
}

CF_LANE_FN Row runningSums(Row a) {
  const HalfRow low = half_row::runningSums(a.low);
  return {low, half_row::runningSums(a.high) + half_row::all(low[7])};
}

/// The values ascend, and they and the limit are below 2^15.
CF_LANE_FN uint32_t countBelow(Row values, uint32_t limit) {
  using reads::SignedHalfRow;
  const auto limits = (SignedHalfRow)half_row::all(limit);
  const SignedHalfRow low = (SignedHalfRow)values.low < limits,
                      high = (SignedHalfRow)values.high < limits;
#if defined(__SSE2__)
  return std::countr_one<uint32_t>(_mm_movemask_epi8(_mm_packs_epi16((__m128i)low, (__m128i)high)));
#elif defined(__aarch64__)
  return -vaddvq_s16(low + high);
#else
  return half_row::fold((HalfRow) - (low + high), half_row::add)[0];
#endif
}

#endif

inline uint32_t valueAt(const Row& row, uint32_t symbol) {
  uint16_t value;
  std::memcpy(&value, reinterpret_cast<const char*>(&row) + symbol * sizeof value, sizeof value);
  return value;
}

}  // namespace coldframe::CF_ISA::row_vector
CF_END_ISA
