// Declares the loops over a plane's samples, which are compiled for each instruction set.
#pragma once

#include <cstdint>
#include <span>
#include <type_traits>

#include "samples/grid_search.h"
#include "samples/sample_type.h"
#include "simd/isa.h"

namespace coldframe {

/// `Word` holds the bit pattern of a single or a double.
template <class Word>
struct FloatKernels {
  using Correction = std::make_signed_t<Word>;

  /// Finds each float's nearest grid point and its correction, and counts the corrections that are
  /// not zero.
  size_t (*snapToGrid)(Grid grid, std::span<const Word> words, int32_t* indexes,
                       Correction* corrections);
  /// Writes the float that is nearest to each grid point.
  void (*evaluateGrid)(Grid grid, std::span<const int32_t> indexes, Word* words);
  /// Splits floats as fixed_point.h describes. Returns false if any of them needs an escape.
  bool (*splitFixedPoint)(std::span<const Word> words, int unitExponent, int32_t* plane,
                          Word* tails, Word* tailBits);
  /// Finds the lengths of the tails. Returns false if any value is an escape.
  bool (*findTailBits)(std::span<const int32_t> plane, Word* tailBits);
  void (*joinFixedPoint)(std::span<const int32_t> plane, Word unitExponent, const Word* tails,
                         Word* words);
};

struct ValueRange {
  int32_t lowest;
  int32_t highest;
};

struct SampleKernels {
  /// These convert samples of up to four bytes to and from 32 bits. A float keeps its bit pattern.
  void (*widen)(SampleType type, const uint8_t* samples, std::span<int32_t> values);
  void (*narrow)(SampleType type, std::span<const int32_t> values, uint8_t* samples);
  /// With no values, the lowest is above the highest.
  ValueRange (*findRange)(std::span<const int32_t> values);
  FloatKernels<uint32_t> singles;
  FloatKernels<uint64_t> doubles;
};

CF_DECLARE_KERNELS(SampleKernels, sampleKernels)

template <class Word>
const FloatKernels<Word>& floatKernels() {
  if constexpr (sizeof(Word) == sizeof(float)) {
    return sampleKernels().singles;
  } else {
    return sampleKernels().doubles;
  }
}

}  // namespace coldframe
