#include "samples/planes.h"

#include <algorithm>
#include <vector>

#include "samples/floats.h"
#include "samples/kernels.h"
#include "samples/ranks.h"

namespace coldframe {
namespace {

/// Swaps the bytes of doubles if they are big-endian. It is its own inverse.
void toHostOrder(SampleType type, std::span<uint64_t> words) {
  if (!type.bigEndian) return;
  for (uint64_t& word : words) word = __builtin_bswap64(word);
}

std::span<int32_t> asIntegers(std::span<uint32_t> words) {
  return {reinterpret_cast<int32_t*>(words.data()), words.size()};
}

}  // namespace

void samplesToPlane(SampleType type, const uint8_t* samples, std::span<int32_t> plane,
                    SideWriter& side) {
  if (type.encoding != SampleEncoding::Float) {
    sampleKernels().widen(type, samples, plane);
    closeGaps(plane, side);
  } else if (type.bytes() == sizeof(float)) {
    std::vector<uint32_t> words(plane.size());
    sampleKernels().widen(type, samples, asIntegers(words));
    floatsToPlane(words, plane, side);
  } else {
    std::vector<uint64_t> words(plane.size());
    std::copy_n(samples, words.size() * sizeof(double), reinterpret_cast<uint8_t*>(words.data()));
    toHostOrder(type, words);
    floatsToPlane(words, plane, side);
  }
}

void planeToSamples(SampleType type, std::span<int32_t> plane, SideReader& side, uint8_t* samples) {
  if (type.encoding != SampleEncoding::Float) {
    reopenGaps(plane, side);
    sampleKernels().narrow(type, plane, samples);
  } else if (type.bytes() == sizeof(float)) {
    std::vector<uint32_t> words(plane.size());
    planeToFloats(plane, side, words);
    sampleKernels().narrow(type, asIntegers(words), samples);
  } else {
    std::vector<uint64_t> words(plane.size());
    planeToFloats(plane, side, words);
    toHostOrder(type, words);
    std::copy_n(reinterpret_cast<const uint8_t*>(words.data()), words.size() * sizeof(double),
                samples);
  }
}

}  // namespace coldframe
