// Describes the arithmetic by which a program turned counts into physical values.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "samples/float_word.h"
#include "samples/grid_search.h"

namespace coldframe::numbers {

struct Formula {
  enum Flag : uint8_t { kDivides = 1, kSingleProduct = 2, kSingleResult = 4, kAllFlags = 7 };

  uint8_t flags = 0;
  double shift = 0;
  double gain = 1;
  double offset = 0;
  double scale = 1;

  double at(double count) const {
    double value = flags & kDivides ? (count + shift) / gain : (count + shift) * gain;
    if (flags & kSingleProduct) value = static_cast<float>(value);
    value = (value + offset) * scale;
    return flags & kSingleResult ? static_cast<float>(value) : value;
  }

  /// Such a formula never gives a NaN, whose bits would depend on the processor.
  bool isSound() const {
    return flags <= kAllFlags && std::isfinite(shift) && std::isfinite(gain) &&
           std::isfinite(offset) && std::isfinite(scale) && gain != 0 && scale != 0;
  }

  /// Returns how many floats lie between `word` and the formula's result.
  template <class Word>
  std::make_signed_t<Word> distanceTo(Word word, double count) const {
    using Format = FloatWord<Word>;
    const Word distance = Format::ordered(word) - Format::ordered(Format::nearest(at(count)));
    return static_cast<std::make_signed_t<Word>>(distance);
  }

  bool operator==(const Formula&) const = default;
};

struct Conversion {
  Formula formula;
  /// Its indexes are the formula's counts.
  Grid grid;

  bool isNear(double value, double count) const {
    constexpr double kTolerance = 0.125;
    return std::abs(value - grid.at(count)) <= kTolerance * grid.step;
  }
};

/// Returns the formula that comes closest to `probes`, which are finite, distinct and sorted, if
/// they are evenly spaced.
template <class Word>
std::optional<Conversion> findConversion(std::span<const double> probes);

}  // namespace coldframe::numbers
