// These are plain loops, shaped so that the compiler vectorises them for each instruction set.
#include "samples/kernels.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "samples/fixed_point.h"
#include "samples/float_grid.h"
#include "samples/float_word.h"
#include "simd/target.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {
namespace {

template <int kBytes, bool kBigEndian>
struct Layout {
  using Word = std::conditional_t<kBytes == 2, uint16_t, uint32_t>;
  static constexpr bool kIsWord = !kBigEndian && kBytes == sizeof(Word);

  static void widen(const uint8_t* __restrict samples, size_t count, uint32_t signBit,
                    int32_t* __restrict values) {
    for (size_t at = 0; at < count; ++at, samples += kBytes) {
      Word word = 0;
      if constexpr (kIsWord) {
        std::memcpy(&word, samples, kBytes);
      } else {
        for (int i = 0; i < kBytes; ++i)
          word = word << 8 | samples[kBigEndian ? i : kBytes - 1 - i];
      }
      values[at] = static_cast<int32_t>((word ^ signBit) - signBit);
    }
  }

  static void narrow(const int32_t* __restrict values, size_t count, uint8_t* __restrict samples) {
    for (size_t at = 0; at < count; ++at, samples += kBytes) {
      const auto word = static_cast<Word>(values[at]);
      if constexpr (kIsWord) {
        std::memcpy(samples, &word, kBytes);
      } else {
        for (int i = 0; i < kBytes; ++i) samples[kBigEndian ? kBytes - 1 - i : i] = word >> 8 * i;
      }
    }
  }
};

template <class Body>
void withLayout(SampleType type, const Body& body) {
  switch (type.bytes()) {
    case 1:
      return body(Layout<1, false>{});
    case 2:
      return type.bigEndian ? body(Layout<2, true>{}) : body(Layout<2, false>{});
    case 3:
      return type.bigEndian ? body(Layout<3, true>{}) : body(Layout<3, false>{});
    default:
      return type.bigEndian ? body(Layout<4, true>{}) : body(Layout<4, false>{});
  }
}

void widenSamples(SampleType type, const uint8_t* samples, std::span<int32_t> values) {
  const uint32_t signBit = type.encoding == SampleEncoding::Signed ? 1U << (type.bits - 1) : 0;
  withLayout(type,
             [&](auto layout) { layout.widen(samples, values.size(), signBit, values.data()); });
}

void narrowSamples(SampleType type, std::span<const int32_t> values, uint8_t* samples) {
  withLayout(type, [&](auto layout) { layout.narrow(values.data(), values.size(), samples); });
}

ValueRange findRange(std::span<const int32_t> values) {
  int32_t lowest = INT32_MAX;
  int32_t highest = INT32_MIN;
  for (const int32_t value : values) {
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  }
  return {lowest, highest};
}

template <class Word>
size_t snapToGrid(Grid grid, std::span<const Word> words, int32_t* __restrict indexes,
                  std::make_signed_t<Word>* __restrict corrections) {
  for (size_t i = 0; i < words.size(); ++i) {
    indexes[i] = static_cast<int32_t>(grid.indexOf(FloatWord<Word>::valueOf(words[i])));
  }
  Word count = 0;
  for (size_t i = 0; i < words.size(); ++i) {
    corrections[i] = correctionAt(grid, indexes[i], words[i]);
    count += corrections[i] != 0;
  }
  return count;
}

template <class Word>
void evaluateGrid(Grid grid, std::span<const int32_t> indexes, Word* __restrict words) {
  for (size_t i = 0; i < indexes.size(); ++i)
    words[i] = FloatWord<Word>::nearest(grid.at(indexes[i]));
}

template <class Word>
bool splitFixedPoint(std::span<const Word> words, int unitExponent, int32_t* __restrict plane,
                     Word* __restrict tails, Word* __restrict tailBits) {
  Word escapes = 0;
  for (size_t i = 0; i < words.size(); ++i) {
    const fixed_point::Parts<Word> parts = fixed_point::split(words[i], unitExponent);
    plane[i] = parts.value;
    tails[i] = parts.tail;
    tailBits[i] = parts.tailBits;
    escapes |= fixed_point::isEscape(parts.value);
  }
  return escapes == 0;
}

template <class Word>
bool findTailBits(std::span<const int32_t> plane, Word* __restrict tailBits) {
  Word escapes = 0;
  for (size_t i = 0; i < plane.size(); ++i) {
    tailBits[i] = fixed_point::tailBitsOf<Word>(plane[i]);
    escapes |= fixed_point::isEscape(plane[i]);
  }
  return escapes == 0;
}

template <class Word>
void joinFixedPoint(std::span<const int32_t> plane, Word unitExponent, const Word* tails,
                    Word* __restrict words) {
  for (size_t i = 0; i < plane.size(); ++i)
    words[i] = fixed_point::join(plane[i], tails[i], unitExponent);
}

template <class Word>
constexpr FloatKernels<Word> kFloatKernels = {snapToGrid<Word>, evaluateGrid<Word>,
                                              splitFixedPoint<Word>, findTailBits<Word>,
                                              joinFixedPoint<Word>};

}  // namespace

const SampleKernels sampleKernels = {widenSamples, narrowSamples, findRange,
                                     kFloatKernels<uint32_t>, kFloatKernels<uint64_t>};

}  // namespace coldframe::CF_ISA
CF_END_ISA
