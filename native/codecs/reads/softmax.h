// Predicts one of 16 symbols from several contexts at once. Each context selects a row of weights,
// the rows add up to log-probabilities, and all of them then take a step of gradient descent. So
// contexts combine without their product having to be learnt. The 16 symbols are the lanes of two
// vectors of a width that every processor has.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "codecs/reads/symbol_coder.h"

#ifdef __SSE2__
#include <emmintrin.h>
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

constexpr HalfRow kIndexes = {0, 1, 2, 3, 4, 5, 6, 7};

inline HalfRow all(uint32_t value) { return HalfRow{} + static_cast<uint16_t>(value); }

inline HalfRow highProduct(HalfRow a, HalfRow b) {
#ifdef __SSE2__
  return (HalfRow)_mm_mulhi_epu16((__m128i)a, (__m128i)b);
#else
  using Wide = uint32_t __attribute__((vector_size(32)));
  return __builtin_convertvector(
      __builtin_convertvector(a, Wide) * __builtin_convertvector(b, Wide) >> 16, HalfRow);
#endif
}

inline HalfRow signedMax(HalfRow a, HalfRow b) {
  return (HalfRow)((SignedHalfRow)a > (SignedHalfRow)b ? (SignedHalfRow)a : (SignedHalfRow)b);
}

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

inline uint32_t total(HalfRow a) {
  return fold(a, [](HalfRow x, HalfRow y) { return x + y; })[0];
}

/// The values ascend, and they and the limit are below 2^15.
inline uint32_t countBelow(const Row& values, uint32_t limit) {
  const auto limits = (SignedHalfRow)all(limit);
  const SignedHalfRow low = (SignedHalfRow)values.low < limits,
                      high = (SignedHalfRow)values.high < limits;
#ifdef __SSE2__
  return std::countr_one<uint32_t>(_mm_movemask_epi8(_mm_packs_epi16((__m128i)low, (__m128i)high)));
#else
  return total((HalfRow) - (low + high));
#endif
}

inline HalfRow atMost(HalfRow a, int16_t most) {
  return (HalfRow)((SignedHalfRow)a < most ? (SignedHalfRow)a : SignedHalfRow{} + most);
}

inline HalfRow runningSums(HalfRow a) {
  a += movedUp<1>(a);
  a += movedUp<2>(a);
  return a + movedUp<4>(a);
}

/// About 65536 exp(-distance / 2048), as (1 - x / 16)^16, and a multiple of 16.
inline HalfRow decay(HalfRow distance) {
  HalfRow power = ~(distance << 1 | (HalfRow)((SignedHalfRow)distance >> 15));
  for (int squaring = 0; squaring < 4; ++squaring) power = highProduct(power, power);
  return power & 0xfff0;
}

}  // namespace half_row

/// The size of the steps, which shrink as a model sees more symbols.
class Pace {
 public:
  /// Steps that are taken together must be small enough for no sum of weights to wrap.
  explicit Pace(uint32_t leastShift) : leastShift_(leastShift) {}

  void advance() {
    ++steps_;
    shift_ = std::clamp<uint32_t>(4 + std::bit_width(steps_) / 3, leastShift_, 11);
    dither_ = (steps_ * 40503 & UINT16_MAX) >> (16 - shift_);
  }

  /// Scales a probability down to a step. Steps are a few units, so they are rounded by dithering.
  HalfRow scaled(HalfRow shares) const { return (shares + half_row::all(dither_)) >> shift_; }

 private:
  uint32_t leastShift_;
  uint32_t steps_ = 0;
  uint32_t shift_ = 0;
  uint32_t dither_ = 0;
};

/// Its three stages are long chains of dependent steps. With several predictions to make, do each
/// stage for all of them before the next, so that the chains overlap.
template <size_t Contexts>
class Prediction {
 public:
  std::array<Row*, Contexts> rows;

  [[gnu::always_inline]] void addRows() {
    HalfRow low{}, high{};
    for (const Row* row : rows) {
      low += row->low;
      high += row->high;
    }
    const HalfRow top = half_row::fold(half_row::signedMax(low, high), half_row::signedMax);
    shares_ = {top - low, top - high};
  }

  [[gnu::always_inline]] void exponentiate() {
    using namespace half_row;
    const HalfRow low = decay(shares_.low), high = decay(shares_.high);
    shares_ = {low, high};
    scale_ = (kShared << 12) / total((low >> 4) + (high >> 4));
  }

  [[gnu::always_inline]] void normalise() {
    using namespace half_row;
    shares_ = {highProduct(shares_.low, all(scale_)), highProduct(shares_.high, all(scale_))};
    const HalfRow low = runningSums(shares_.low);
    sums_ = {low, runningSums(shares_.high) + all(low[7])};
  }

  /// Writes `symbol`, or reads one. Each has a frequency of its share plus one.
  template <class Coder>
  [[gnu::always_inline]] uint32_t code(Coder& coder, uint32_t symbol) const {
    using namespace half_row;
    if constexpr (!Coder::kEncodes) {
      const uint32_t slot = coder.peek();
      requireWellFormed(slot < sums_.high[7] + kRowSymbols, "a symbol is out of range");
      symbol = countBelow({sums_.low + kIndexes, sums_.high + (kIndexes + 8)}, slot);
    }
    const uint32_t share = valueAt(shares_, symbol);
    coder.narrow(valueAt(sums_, symbol) - share + symbol, share + 1);
    return symbol;
  }

  /// The changes add up to exactly zero, so the weights do not drift.
  [[gnu::always_inline]] void learn(uint32_t symbol, const Pace& pace) {
    using namespace half_row;
    const HalfRow reward = pace.scaled(all(sums_.high[7]));
    const auto change = [&](HalfRow indexes, HalfRow sums, HalfRow shares) {
      return (reward & (HalfRow)(indexes == all(symbol))) - pace.scaled(sums) +
             pace.scaled(sums - shares);
    };
    const HalfRow low = change(kIndexes, sums_.low, shares_.low);
    const HalfRow high = change(kIndexes + 8, sums_.high, shares_.high);
    for (Row* row : rows) {
      row->low += low;
      row->high += high;
    }
  }

 private:
  static constexpr uint32_t kShared = (1 << kFrequencyBits) - kRowSymbols - 1;

  static uint32_t valueAt(const Row& row, uint32_t symbol) {
    uint16_t value;
    std::memcpy(&value, reinterpret_cast<const char*>(&row) + symbol * sizeof value, sizeof value);
    return value;
  }

  Row shares_;
  Row sums_;
  uint32_t scale_;
};

}  // namespace coldframe::reads
