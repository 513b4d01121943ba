// Rows of 16 weights, and arithmetic on their halves, in vectors that every processor has.
#pragma once

#include <cstdint>

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace coldframe::reads {

constexpr uint32_t kRowSymbols = 16;

using HalfRow = uint16_t __attribute__((vector_size(16)));
using SignedHalfRow = int16_t __attribute__((vector_size(16)));

/// A weight of 2048 stands for a factor of e. Weights wrap, since only their sum counts.
struct alignas(32) Row {
  HalfRow low, high;
};

namespace half_row {

inline HalfRow all(uint32_t value) { return HalfRow{} + static_cast<uint16_t>(value); }

inline HalfRow highProduct(HalfRow a, HalfRow b) {
#if defined(__SSE2__)
  return (HalfRow)_mm_mulhi_epu16((__m128i)a, (__m128i)b);
#elif defined(__aarch64__)
  return vuzp2q_u16((HalfRow)vmull_u16(vget_low_u16(a), vget_low_u16(b)),
                    (HalfRow)vmull_high_u16(a, b));
#else
  using Wide = uint32_t __attribute__((vector_size(32)));
  return __builtin_convertvector(
      __builtin_convertvector(a, Wide) * __builtin_convertvector(b, Wide) >> 16, HalfRow);
#endif
}

inline HalfRow signedMax(HalfRow a, HalfRow b) {
  return (HalfRow)((SignedHalfRow)a > (SignedHalfRow)b ? (SignedHalfRow)a : (SignedHalfRow)b);
}

inline HalfRow add(HalfRow a, HalfRow b) { return a + b; }

/// Moves each value up by `Count` lanes, and fills the lowest with zeros.
template <int Count>
HalfRow movedUp(HalfRow a) {
#ifdef __SSE2__
  return (HalfRow)_mm_slli_si128((__m128i)a, 2 * Count);
#else
  return __builtin_shufflevector(HalfRow{}, a, 8 - Count, 9 - Count, 10 - Count, 11 - Count,
                                 12 - Count, 13 - Count, 14 - Count, 15 - Count);
#endif
}

/// Leaves the combination of all lanes in each.
template <class Combine>
HalfRow fold(HalfRow a, Combine combine) {
  using Pairs = uint32_t __attribute__((vector_size(16)));
  a = combine(a, (HalfRow)__builtin_shufflevector((Pairs)a, (Pairs)a, 2, 3, 0, 1));
  a = combine(a, (HalfRow)__builtin_shufflevector((Pairs)a, (Pairs)a, 1, 0, 3, 2));
  return combine(a, (HalfRow)((Pairs)a << 16 | (Pairs)a >> 16));
}

inline HalfRow atMost(HalfRow a, int16_t most) {
  return (HalfRow)((SignedHalfRow)a < most ? (SignedHalfRow)a : SignedHalfRow{} + most);
}

inline HalfRow runningSums(HalfRow a) {
  a += movedUp<1>(a);
  a += movedUp<2>(a);
  return a + movedUp<4>(a);
}

/// Combines the lanes of each of eight vectors, in far fewer steps than eight folds.
template <class Combine>
[[gnu::always_inline]] inline HalfRow foldEach(const HalfRow (&a)[8], Combine combine) {
  const auto zip = [&](HalfRow x, HalfRow y) __attribute__((always_inline)) {
    return combine(__builtin_shufflevector(x, y, 0, 8, 1, 9, 2, 10, 3, 11),
                   __builtin_shufflevector(x, y, 4, 12, 5, 13, 6, 14, 7, 15));
  };
  return zip(zip(zip(a[0], a[4]), zip(a[2], a[6])), zip(zip(a[1], a[5]), zip(a[3], a[7])));
}

}  // namespace half_row
}  // namespace coldframe::reads
