// Implements GF(2^8) with the polynomial x^8 + x^4 + x^3 + x^2 + 1. Adding is exclusive or.
#pragma once

#include <array>
#include <cstdint>

namespace coldframe::parity {

/// This is the number of elements other than zero. Each is a power of 2.
constexpr int kFieldOrder = 255;

struct FieldTables {
  std::array<uint8_t, kFieldOrder> power{};
  std::array<uint8_t, kFieldOrder + 1> logarithm{};
};

inline constexpr FieldTables kField = [] {
  constexpr int kPolynomial = 0x11d;
  FieldTables tables;
  for (int exponent = 0, value = 1; exponent < kFieldOrder; exponent++) {
    tables.power[exponent] = static_cast<uint8_t>(value);
    tables.logarithm[value] = static_cast<uint8_t>(exponent);
    value <<= 1;
    if (value > kFieldOrder) value ^= kPolynomial;
  }
  return tables;
}();

constexpr uint8_t powerOfTwo(int exponent) { return kField.power[exponent % kFieldOrder]; }

constexpr uint8_t multiply(uint8_t a, uint8_t b) {
  return a == 0 || b == 0 ? 0 : powerOfTwo(kField.logarithm[a] + kField.logarithm[b]);
}

/// `divisor` is not zero.
constexpr uint8_t divide(uint8_t dividend, uint8_t divisor) {
  return multiply(dividend, powerOfTwo(kFieldOrder - kField.logarithm[divisor]));
}

}  // namespace coldframe::parity
