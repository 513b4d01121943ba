// Floats are handled as their bit patterns, in a uint32_t or uint64_t, so that no NaN is ever
// altered.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace coldframe {

template <class Word>
struct FloatWord {
  using Float = std::conditional_t<sizeof(Word) == sizeof(float), float, double>;
  static constexpr int kBits = 8 * sizeof(Word);
  static constexpr int kMantissaBits = std::numeric_limits<Float>::digits - 1;
  static constexpr int kExponentBits = kBits - 1 - kMantissaBits;
  /// This is the exponent of infinities and NaNs.
  static constexpr int kTopExponent = (1 << kExponentBits) - 1;
  static constexpr Word kSign = Word{1} << (kBits - 1);
  static constexpr Word kMantissa = (Word{1} << kMantissaBits) - 1;

  static int exponentOf(Word word) { return static_cast<int>((word & ~kSign) >> kMantissaBits); }
  static bool isFinite(Word word) { return exponentOf(word) != kTopExponent; }
  static double valueOf(Word word) { return std::bit_cast<Float>(word); }
  static Word nearest(double value) { return std::bit_cast<Word>(static_cast<Float>(value)); }

  /// Reorders bit patterns so that, read as signed, they rise by one from each float to the next.
  /// It is its own inverse.
  static Word ordered(Word word) { return word ^ (0 - (word >> (kBits - 1))) >> 1; }
};

/// Half-precision floats have no type of their own in C++20.
struct Half {
  static constexpr int kMantissaBits = 10;
  static constexpr int kBias = 15;
  static constexpr int kTopExponent = 31;
  static constexpr uint16_t kSign = 0x8000;
  static constexpr uint16_t kMantissa = (1 << kMantissaBits) - 1;

  static double valueOf(uint16_t word) {
    const int exponent = word >> kMantissaBits & kTopExponent;
    const int64_t mantissa = word & kMantissa;
    const int64_t units = exponent == 0 ? mantissa : (kMantissa + 1 + mantissa) << (exponent - 1);
    double magnitude = static_cast<double>(units) * 0x1p-24;
    if (exponent == kTopExponent) magnitude = mantissa == 0 ? HUGE_VAL : NAN;
    return word & kSign ? -magnitude : magnitude;
  }
};

}  // namespace coldframe
