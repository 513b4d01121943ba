// Predicts one of 16 symbols from several contexts at once. Each context selects a row of weights,
// the rows add up to log-probabilities, and all of them then take a step of gradient descent. So
// contexts combine without their product having to be learnt. The 16 symbols are a vector's lanes.
#pragma once

#include <algorithm>
#include <array>

#include "codecs/reads/row_vector.h"
#include "codecs/reads/symbol_coder.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA::softmax {

using namespace row_vector;
using reads::kRowSymbols;

/// The scale of the shares is this, divided by the sum of the powers.
constexpr int32_t kScaledShares = ((1 << reads::kFrequencyBits) - kRowSymbols - 1) << 12;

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
  [[gnu::always_inline]] RowVector scaled(RowVector shares) const {
    return (shares + all(dither_)) >> shift_;
  }

 private:
  uint32_t leastShift_;
  uint32_t steps_ = 0;
  uint32_t shift_ = 0;
  uint32_t dither_ = 0;
};

/// Between its stages, the caller combines the lanes of a vector. With several predictions to make,
/// it can do that for all at once, and their long chains of dependent steps overlap.
class Prediction {
 public:
  /// All the stages, for a prediction that is made alone.
  template <class Rows>
  [[gnu::always_inline]] void predict(const Rows& rows) {
    const HalfRow powers = exponentiate(half_row::fold(addRows(rows), half_row::signedMax)[0]);
    normalise(kScaledShares / half_row::fold(powers, half_row::add)[0]);
  }

  /// The largest of the result is the top score.
  template <class Rows>
  [[gnu::always_inline]] HalfRow addRows(const Rows& rows) {
    RowVector scores{};
    for (const Row* row : rows) scores = scores + load(*row);
    store(shares_, scores);
    return half_row::signedMax(lowOf(scores), highOf(scores));
  }

  /// Takes 65536 exp(-distance / 2048) as (1 - x / 16)^16. The result adds up to the powers' sum.
  [[gnu::always_inline]] HalfRow exponentiate(uint32_t top) {
    RowVector powers = ~doubledOrFull(all(top) - load(shares_));
    for (int squaring = 0; squaring < 4; ++squaring) powers = highProduct(powers, powers);
    store(shares_, powers & all(0xfff0));
    return lowOf(powers >> 4) + highOf(powers >> 4);
  }

  [[gnu::always_inline]] void normalise(uint32_t scale) {
    const RowVector shares = highProduct(load(shares_), all(scale));
    store(shares_, shares);
    store(sums_, runningSums(shares));
  }

  /// Returns `kRowSymbols` for a slot that no symbol has. It must be below 2^15.
  [[gnu::always_inline]] uint32_t symbolAt(uint32_t slot) const {
    constexpr Row kIndexes = {{0, 1, 2, 3, 4, 5, 6, 7}, {8, 9, 10, 11, 12, 13, 14, 15}};
    return countBelow(load(sums_) + load(kIndexes), slot);
  }

  /// A symbol has one slot more than its share.
  uint32_t shareOf(uint32_t symbol) const { return valueAt(shares_, symbol); }
  uint32_t sharesUpTo(uint32_t symbol) const { return valueAt(sums_, symbol); }

  /// The changes add up to exactly zero, so the weights do not drift.
  template <class Rows>
  [[gnu::always_inline]] void learn(const Rows& rows, uint32_t symbol, const Pace& pace) {
    RowVector isSymbol;
    std::memcpy(&isSymbol, &kLoneMask[kRowSymbols - symbol], sizeof isSymbol);
    const RowVector sums = load(sums_);
    const RowVector change = (pace.scaled(all(total())) & isSymbol) - pace.scaled(sums) +
                             pace.scaled(sums - load(shares_));
    for (Row* row : rows) store(*row, load(*row) + change);
  }

 private:
  /// All ones in the middle, so that a row of it can have them in any lane.
  alignas(64) static constexpr std::array<uint16_t, 2 * kRowSymbols> kLoneMask = [] {
    std::array<uint16_t, 2 * kRowSymbols> mask{};
    mask[kRowSymbols] = UINT16_MAX;
    return mask;
  }();

  uint32_t total() const { return valueAt(sums_, kRowSymbols - 1); }

  /// First the scores, and then the powers.
  Row shares_;
  Row sums_;
};

}  // namespace coldframe::CF_ISA::softmax
CF_END_ISA
