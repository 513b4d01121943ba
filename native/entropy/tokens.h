// A zigzagged residual is coded as a token, which the model knows, and raw low bits. Values under 8
// are their own tokens. A larger one's token holds its exponent and two mantissa bits.
#pragma once

#include "simd/lanes.h"

namespace coldframe {

constexpr int kTokenMantissaBits = 2;

/// Returns the tokens that values of up to `bits` bits need.
constexpr uint32_t tokenCount(int bits) {
  return (bits + 1 - kTokenMantissaBits) << kTokenMantissaBits;
}

}  // namespace coldframe

CF_BEGIN_ISA
namespace coldframe::CF_ISA {

/// Returns how many low bits of an unsigned value its token leaves out.
CF_LANE_FN Lanes rawBitsOfValue(Lanes value) {
  return max(bitLength(value) - (kTokenMantissaBits + 1), 0);
}

CF_LANE_FN Lanes tokenOf(Lanes value, Lanes rawBits) {
  return (rawBits << kTokenMantissaBits) + shiftRightUnsigned(value, rawBits);
}

CF_LANE_FN Lanes rawBitsOfToken(Lanes token) { return max((token >> kTokenMantissaBits) - 1, 0); }

/// Returns the bits above the raw ones: the value is `leadingBits << rawBits | raw`.
CF_LANE_FN Lanes leadingBitsOf(Lanes token, Lanes rawBits) {
  return token - (rawBits << kTokenMantissaBits);
}

}  // namespace coldframe::CF_ISA
CF_END_ISA
