// Splits any float into a fixed-point integer that can be predicted, and a tail of raw mantissa
// bits whose length follows from that integer.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "samples/float_word.h"
#include "samples/kernels.h"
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

/// Floats are converted this many at a time. A batch that has an escape goes one by one.
constexpr size_t kBatchFloats = 512;

// The functions on one float have no branches, so that loops over them are vectorised.

template <class Word>
struct Parts {
  /// This is the magnitude, or its complement for a negative float.
  int32_t value;
  Word tail;
  Word tailBits;
};

inline uint32_t magnitudeOf(int32_t value) { return value ^ (value >> 31); }
inline bool isEscape(int32_t value) { return magnitudeOf(value) == kEscape; }

/// Returns the position of a magnitude's top bit, from the exponent of a float. Clearing the bit
/// below the top one stops it rounding up.
inline int topBitOf(uint32_t magnitude) {
  using Single = FloatWord<uint32_t>;
  const auto rounded =
      static_cast<float>(static_cast<int32_t>((magnitude & ~(magnitude >> 1)) | 1));
  return Single::exponentOf(std::bit_cast<uint32_t>(rounded)) - Single::kTopExponent / 2;
}

template <class Word>
inline Parts<Word> split(Word word, int unitExponent) {
  using Format = FloatWord<Word>;
  const Word size = word & ~Format::kSign;
  const int topBit = Format::exponentOf(size) - unitExponent;
  const Word ifFits = Word{0} - (static_cast<uint32_t>(topBit - 1) < kMaxLength - 1);
  const Word mantissa = (size & Format::kMantissa) + Format::kMantissa + 1;
  const int spareBits = Format::kMantissaBits - topBit;
  const Word tailBits = std::max(spareBits, 0) & ifFits;
  const Word scaled = mantissa >> tailBits << (std::max(-spareBits, 0) & ifFits);
  const Word magnitude = (scaled & ifFits) | ((size != 0) * kEscape & ~ifFits);
  const Word ifNegative = Word{0} - (word >> (Format::kBits - 1));
  return {static_cast<int32_t>(magnitude ^ ifNegative),
          mantissa - (mantissa >> tailBits << tailBits), tailBits};
}

template <class Word>
inline Word tailBitsOf(int32_t value) {
  const uint32_t magnitude = magnitudeOf(value);
  return std::max(FloatWord<Word>::kMantissaBits - topBitOf(magnitude), 0) & -(magnitude > kEscape);
}

/// For an escape, this returns only the sign.
template <class Word>
inline Word join(int32_t value, Word tail, Word unitExponent) {
  using Format = FloatWord<Word>;
  const Word magnitude = magnitudeOf(value);
  const int topBit = topBitOf(magnitudeOf(value));
  const Word leftBits = std::max(Format::kMantissaBits - topBit, 0);
  const Word rightBits = std::max(topBit - Format::kMantissaBits, 0);
  const Word mantissa = magnitude << leftBits >> rightBits | tail;
  const Word size =
      (unitExponent + topBit) << Format::kMantissaBits | (mantissa & Format::kMantissa);
  return (size & (Word{0} - (magnitude > kEscape))) |
         (static_cast<Word>(value >> 31) & Format::kSign);
}

}  // namespace fixed_point

template <class Word>
void floatsToFixedPoint(std::span<const Word> words, std::span<int32_t> plane, SideWriter& side) {
  using Format = FloatWord<Word>;
  const int unitExponent = fixed_point::chooseUnitExponent(words);
  side.put(unitExponent, Format::kExponentBits);
  Word lastEscaped = 0;
  for (size_t first = 0; first < words.size(); first += fixed_point::kBatchFloats) {
    const size_t count = std::min(fixed_point::kBatchFloats, words.size() - first);
    Word tails[fixed_point::kBatchFloats];
    Word tailBits[fixed_point::kBatchFloats];
    if (floatKernels<Word>().splitFixedPoint(words.subspan(first, count), unitExponent,
                                             &plane[first], tails, tailBits)) {
      side.putEach(tails, tailBits, count);
      continue;
    }
    for (size_t i = 0; i < count; ++i) {
      side.put(tails[i], static_cast<int>(tailBits[i]));
      if (!fixed_point::isEscape(plane[first + i])) continue;
      const Word size = words[first + i] & ~Format::kSign;
      side.putFlag(size == lastEscaped);
      if (size != lastEscaped) side.putWide(size, Format::kBits - 1);
      lastEscaped = size;
    }
  }
}

template <class Word>
void fixedPointToFloats(std::span<const int32_t> plane, SideReader& side, std::span<Word> words) {
  using Format = FloatWord<Word>;
  const FloatKernels<Word>& kernels = floatKernels<Word>();
  const Word unitExponent = side.get(Format::kExponentBits);
  Word lastEscaped = 0;
  for (size_t first = 0; first < words.size(); first += fixed_point::kBatchFloats) {
    const auto batch =
        plane.subspan(first, std::min(fixed_point::kBatchFloats, words.size() - first));
    Word tails[fixed_point::kBatchFloats];
    Word tailBits[fixed_point::kBatchFloats];
    if (kernels.findTailBits(batch, tailBits)) {
      side.getEach(tails, tailBits, batch.size());
      kernels.joinFixedPoint(batch, unitExponent, tails, &words[first]);
      continue;
    }
    for (size_t i = 0; i < batch.size(); ++i) {
      const Word tail = side.get(static_cast<int>(tailBits[i]));
      words[first + i] = fixed_point::join(batch[i], tail, unitExponent);
      if (!fixed_point::isEscape(batch[i])) continue;
      if (!side.getFlag()) lastEscaped = side.getWide(Format::kBits - 1);
      words[first + i] |= lastEscaped;
    }
  }
}

}  // namespace coldframe
