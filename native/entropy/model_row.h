// Converts one row of a model from counts to levels, and from levels to frequencies and to bits. A
// row needs only the levels of the used row above it, so a GPU scores all rows at once.
#pragma once

#include <cmath>
#include <cstdint>

#include "common/bits.h"
#include "common/portability.h"
#include "entropy/rans_format.h"

namespace coldframe {

/// Costs are in bits, with this many binary places.
constexpr int kCostFractionBits = 16;

/// A level is a quantised count: about the square root of a third of it. Finer steps would cost
/// more to store than they save. Only a count of zero has level zero.
using Level = uint16_t;
constexpr uint32_t kMaxLevel = UINT16_MAX;

CF_HOST_DEVICE Level levelOf(uint32_t count) {
  // Level n begins where count > 3 (n - 1/2)^2. The float is only a first guess.
  const auto reaches = [count](uint64_t level) {
    return 4 * uint64_t{count} > 3 * (2 * level - 1) * (2 * level - 1);
  };
  if (count == 0) return 0;
  const auto below = static_cast<uint32_t>(sqrtf(static_cast<float>(count) * (1.0F / 3)));
  return static_cast<Level>(below + (reaches(below + 1) ? 1 : 0));
}

/// Returns whether a row of counts or of levels has any that is not zero.
template <class T>
CF_HOST_DEVICE bool isUsed(const T* row, size_t symbols) {
  T any = 0;
  for (size_t symbol = 0; symbol < symbols; ++symbol) any |= row[symbol];
  return any != 0;
}

/// Divides the 4096 slots in proportion to the squares of the levels. Each level that is not zero
/// gets at least one slot. The row must be in use.
CF_HOST_DEVICE void normaliseRow(const Level* levels, uint32_t symbols, uint16_t* frequencies) {
  const auto weightOf = [levels](uint32_t symbol) {
    return uint64_t{levels[symbol]} * levels[symbol];
  };
  uint64_t total = 0;
  uint32_t commonest = 0;
  Level highest = 0;
  for (uint32_t symbol = 0; symbol < symbols; ++symbol) {
    total += weightOf(symbol);
    if (levels[symbol] > highest) {
      highest = levels[symbol];
      commonest = symbol;
    }
  }
  const auto sharesSlots = [&](uint32_t symbol) { return weightOf(symbol) * kSlots >= total; };

  uint32_t slotsLeft = kSlots;
  uint64_t weightLeft = 0;
  uint32_t waiting = 0;
  for (uint32_t symbol = 0; symbol < symbols; ++symbol) {
    const bool shares = sharesSlots(symbol);
    frequencies[symbol] = levels[symbol] != 0 && !shares ? 1 : 0;
    slotsLeft -= frequencies[symbol];
    weightLeft += shares ? weightOf(symbol) : 0;
    waiting += shares ? 1 : 0;
  }

  for (uint32_t symbol = 0; symbol < symbols; ++symbol) {
    if (symbol == commonest || !sharesSlots(symbol)) continue;
    const auto share =
        static_cast<uint32_t>((weightOf(symbol) * slotsLeft + weightLeft / 2) / weightLeft);
    const uint32_t most = slotsLeft - --waiting;
    frequencies[symbol] = static_cast<uint16_t>(share == 0 ? 1 : (share > most ? most : share));
    slotsLeft -= frequencies[symbol];
    weightLeft -= weightOf(symbol);
  }
  frequencies[commonest] = static_cast<uint16_t>(slotsLeft);
}

CF_HOST_DEVICE void layOutRanges(const uint16_t* frequencies, uint32_t symbols, uint32_t* ranges) {
  uint32_t slot = 0;
  for (uint32_t symbol = 0; symbol < symbols; ++symbol) {
    ranges[symbol] = rangeOf(slot, frequencies[symbol]);
    slot += frequencies[symbol];
  }
}

/// Computes log2(4096 / frequency) by repeated squaring.
CF_HOST_DEVICE constexpr uint32_t costOfFrequency(uint32_t frequency) {
  constexpr int kPoint = 30;
  uint32_t log = 0;
  while (frequency >> (log + 1) != 0) ++log;
  uint64_t mantissa = uint64_t{frequency} << (kPoint - log);
  for (int place = 0; place < kCostFractionBits; ++place) {
    mantissa = mantissa * mantissa >> kPoint;
    const auto bit = static_cast<uint32_t>(mantissa >> (kPoint + 1));
    mantissa >>= bit;
    log = log * 2 + bit;
  }
  return (kFrequencyBits << kCostFractionBits) - log;
}

/// Guesses each level of a row from the row above, from the level before, or from the one before
/// that (which suits even-only values), whichever has lately been closest.
class LevelPredictor {
 public:
  struct Guess {
    uint32_t fromAbove;
    uint32_t level;
    int golombOrder;
  };

  CF_HOST_DEVICE Guess guess(uint32_t above) const {
    const uint64_t scaled =
        (uint64_t{above} * (2 * recentHere_ + 2) + recentAbove_ + 1) / (2 * recentAbove_ + 2);
    const auto fromAbove = static_cast<uint32_t>(scaled < kMaxLevel ? scaled : kMaxLevel);
    const bool trustsLast = errorOfLast_ < errorOfAbove_;
    uint32_t level = trustsLast ? last_ : fromAbove;
    uint32_t error = trustsLast ? errorOfLast_ : errorOfAbove_;
    level = errorOfSecondLast_ < error ? secondLast_ : level;
    error = errorOfSecondLast_ < error ? errorOfSecondLast_ : error;
    return {fromAbove, level > 0 ? level : 1, bitLength(error / kErrorScale)};
  }

  CF_HOST_DEVICE void learn(const Guess& guess, uint32_t level, uint32_t above) {
    updateMean(errorOfAbove_, distance(level, guess.fromAbove));
    updateMean(errorOfLast_, distance(level, last_));
    updateMean(errorOfSecondLast_, distance(level, secondLast_));
    updateMean(recentHere_, level);
    updateMean(recentAbove_, above);
    secondLast_ = last_;
    last_ = level;
  }

 private:
  static constexpr uint32_t kErrorScale = 12;

  static CF_HOST_DEVICE uint32_t distance(uint32_t a, uint32_t b) { return a > b ? a - b : b - a; }
  /// Updates a running mean, which is kept multiplied by eight.
  static CF_HOST_DEVICE void updateMean(uint32_t& mean, uint32_t value) {
    mean = mean / 2 + value * 4;
  }

  uint32_t last_ = 0;
  uint32_t secondLast_ = 0;
  uint32_t recentHere_ = 0;
  uint32_t recentAbove_ = 0;
  uint32_t errorOfAbove_ = kErrorScale;
  uint32_t errorOfLast_ = kErrorScale;
  uint32_t errorOfSecondLast_ = kErrorScale;
};

/// After a zero level comes one of these, or else the distance to the next level that is not zero.
enum ZeroRun : uint8_t { kNoMoreZeros, kZerosToTheEnd };

/// Writes a used row to a BitWriter or a BitCounter. The first used row has zeros `above` it.
template <class Output>
CF_HOST_DEVICE void writeRow(const Level* levels, const Level* above, uint32_t symbols,
                             Output& output) {
  LevelPredictor predictor;
  for (uint32_t symbol = 0; symbol < symbols; ++symbol) {
    const LevelPredictor::Guess guess = predictor.guess(above[symbol]);
    output.golomb(zigzag(levels[symbol] - static_cast<int32_t>(guess.level)), guess.golombOrder);
    predictor.learn(guess, levels[symbol], above[symbol]);
    if (levels[symbol] != 0) continue;

    uint32_t next = symbol + 1;
    while (next < symbols && levels[next] == 0) ++next;
    const uint32_t jump = next == symbol + 1 ? uint32_t{kNoMoreZeros} : next - symbol;
    output.golomb(next == symbols ? uint32_t{kZerosToTheEnd} : jump, 0);
    symbol = next - 1;
  }
}

}  // namespace coldframe
