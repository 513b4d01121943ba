// Prints an integer as the marks of a skeleton say.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace coldframe::decimals {

enum Mark : uint8_t { kSilent, kFixed, kTrimmed, kMantissa, kExponent, kEscape = 8 };
/// This is added to the three marks that print a number.
constexpr uint8_t kPadded = 4;
constexpr uint8_t kMaxExponentDigits = 3;

struct ColumnFormat {
  /// An integer stands for itself times ten to the minus this.
  int8_t scale = 0;
  /// Padding fills this many characters before the point.
  uint8_t width = 0;
};

struct Notation {
  uint8_t point = '.';
  uint8_t exponentDigits = 2;
};

/// Each result lasts until the next call.
class Printer {
 public:
  explicit Printer(Notation notation) : notation_(notation) {}

  std::string_view number(int32_t integer, int scale, Mark style) {
    const int decimals = style == kMantissa ? digitsIn(integer) - 1 : std::max(scale, 0);
    char* first = buffer_.data() + buffer_.size();
    char* const last = first;
    uint32_t rest = magnitudeOf(integer);
    for (int place = 0; rest > 0 || place <= decimals; ++place, rest /= 10) {
      if (place == decimals && first < last) *--first = static_cast<char>(notation_.point);
      const bool isTrimmed = style == kTrimmed && place < decimals && first == last;
      if (!isTrimmed || rest % 10 != 0) *--first = static_cast<char>('0' + rest % 10);
    }
    if (integer < 0) *--first = '-';
    wholeLength = (integer < 0) + std::max(digitsIn(integer) - decimals, 1);
    return {first, last};
  }

  std::string_view exponent(int32_t integer, int scale) {
    const int value = digitsIn(integer) - 1 - scale;
    char* first = buffer_.data() + buffer_.size();
    for (int rest = std::abs(value), place = 0; rest > 0 || place < notation_.exponentDigits;
         ++place, rest /= 10) {
      *--first = static_cast<char>('0' + rest % 10);
    }
    *--first = value < 0 ? '-' : '+';
    return {first, buffer_.data() + buffer_.size()};
  }

  /// This counts the characters of the last number, up to its point.
  int wholeLength = 0;

 private:
  static uint32_t magnitudeOf(int32_t integer) { return std::abs(int64_t{integer}); }

  static int digitsIn(int32_t integer) {
    int digits = 1;
    for (uint64_t power = 10; power <= magnitudeOf(integer); power *= 10) ++digits;
    return digits;
  }

  Notation notation_;
  std::array<char, INT8_MAX + 3> buffer_{};
};

}  // namespace coldframe::decimals
