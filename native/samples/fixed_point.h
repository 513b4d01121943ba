// Splits any float into a fixed-point integer that can be predicted, and a tail of raw mantissa
// bits whose length follows from that integer.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "samples/float_word.h"
#include "samples/side_stream.h"

namespace coldframe {
namespace fixed_point {

/// A magnitude of 0 is a zero, and this one stands for a float that the side stream holds whole.
constexpr uint32_t kEscape = 1;
/// The largest usual magnitude has this bit length, which is all that a single's mantissa can fill.
constexpr int kUsualLength = 24;
constexpr int kMaxLength = 30;

/// Chooses the exponent of magnitude 1. It is taken from a few probes, so that a stray huge value
/// does not push the signal into the tails.
template <class Word>
int chooseUnitExponent(std::span<const Word> words) {
  using Format = FloatWord<Word>;
  constexpr size_t kProbes = 256;
  int largest = 0;
  for (size_t i = 0; i < words.size(); i += words.size() / kProbes | 1) {
    if (Format::isFinite(words[i])) largest = std::max(largest, Format::exponentOf(words[i]));
  }
  return std::max(largest + 1 - kUsualLength, 0);
}

}  // namespace fixed_point

template <class Word>
void floatsToFixedPoint(std::span<const Word> words, std::span<int32_t> plane, SideWriter& side) {
  using Format = FloatWord<Word>;
  const int unitExponent = fixed_point::chooseUnitExponent(words);
  side.put(unitExponent, Format::kExponentBits);
  Word lastEscaped = 0;
  for (size_t i = 0; i < words.size(); ++i) {
    const Word size = words[i] & ~Format::kSign;
    const int topBit = Format::exponentOf(size) - unitExponent;
    uint32_t magnitude = 0;
    if (topBit > 0 && topBit < fixed_point::kMaxLength) {
      const uint64_t mantissa = (size & Format::kMantissa) + Format::kMantissa + 1;
      const int tailBits = Format::kMantissaBits - topBit;
      magnitude = tailBits >= 0 ? mantissa >> tailBits : mantissa << -tailBits;
      side.put(mantissa, std::max(tailBits, 0));
    } else if (size != 0) {
      magnitude = fixed_point::kEscape;
      side.putFlag(size == lastEscaped);
      if (size != lastEscaped) side.putWide(size, Format::kBits - 1);
      lastEscaped = size;
    }
    plane[i] = static_cast<int32_t>(words[i] & Format::kSign ? ~magnitude : magnitude);
  }
}

template <class Word>
void fixedPointToFloats(std::span<const int32_t> plane, SideReader& side, std::span<Word> words) {
  using Format = FloatWord<Word>;
  const Word unitExponent = side.get(Format::kExponentBits);
  Word lastEscaped = 0;
  for (size_t i = 0; i < words.size(); ++i) {
    const uint64_t magnitude = plane[i] < 0 ? ~plane[i] : plane[i];
    Word size = 0;
    if (magnitude > fixed_point::kEscape) {
      const int topBit = static_cast<int>(std::bit_width(magnitude)) - 1;
      const int tailBits = Format::kMantissaBits - topBit;
      const Word mantissa =
          tailBits >= 0 ? magnitude << tailBits | side.get(tailBits) : magnitude >> -tailBits;
      size = (unitExponent + topBit) << Format::kMantissaBits | (mantissa & Format::kMantissa);
    } else if (magnitude == fixed_point::kEscape) {
      if (!side.getFlag()) lastEscaped = side.getWide(Format::kBits - 1);
      size = lastEscaped;
    }
    words[i] = size | (plane[i] < 0 ? Format::kSign : 0);
  }
}

}  // namespace coldframe
