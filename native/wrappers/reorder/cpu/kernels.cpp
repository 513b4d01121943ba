#include "wrappers/reorder/kernels.h"

#include <algorithm>
#include <cstring>

#include "simd/target.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {
namespace {

using reorder::Planes;
using reorder::Row;

/// The compiler makes vector code for a width that it knows.
template <size_t kWidth, bool kJoins>
void movePlanes(Planes planes, const uint8_t* __restrict input, uint8_t* __restrict output) {
  const size_t count = planes.count;
  const size_t first = planes.isReversed ? (kWidth - 1) * count : 0;
  const size_t stride = planes.isReversed ? 0 - count : count;
#ifndef __clang__
#pragma GCC ivdep
#endif
  for (size_t element = 0; element < count; element++) {
    for (size_t byte = 0; byte < kWidth; byte++) {
      const size_t inPlanes = first + byte * stride + element;
      const size_t inElements = element * kWidth + byte;
      output[kJoins ? inElements : inPlanes] = input[kJoins ? inPlanes : inElements];
    }
  }
}

/// Many planes at once would evict each other from the cache, so this takes one after another.
template <bool kJoins>
void movePlanesInBatches(Planes planes, const uint8_t* input, uint8_t* output) {
  constexpr size_t kBatchElements = 256;
  for (size_t first = 0; first < planes.count; first += kBatchElements) {
    const size_t end = std::min(planes.count, first + kBatchElements);
    for (size_t byte = 0; byte < planes.width; byte++) {
      const size_t plane = (planes.isReversed ? planes.width - 1 - byte : byte) * planes.count;
      for (size_t element = first; element < end; element++) {
        const size_t inElements = element * planes.width + byte;
        output[kJoins ? inElements : plane + element] =
            input[kJoins ? plane + element : inElements];
      }
    }
  }
}

template <bool kJoins>
void movePlanesOfAnyWidth(Planes planes, const uint8_t* input, uint8_t* output) {
  switch (planes.width) {
    case 1:
      return movePlanes<1, kJoins>(planes, input, output);
    case 2:
      return movePlanes<2, kJoins>(planes, input, output);
    case 4:
      return movePlanes<4, kJoins>(planes, input, output);
    case 8:
      return movePlanes<8, kJoins>(planes, input, output);
    default:
      return movePlanesInBatches<kJoins>(planes, input, output);
  }
}

uint64_t exchangeBits(uint64_t square, uint64_t lowerBits, int distance) {
  const uint64_t unequal = (square ^ square >> distance) & lowerBits;
  return square ^ unequal ^ unequal << distance;
}

void transposeBitSquares(uint8_t* bytes, size_t squares) {
  for (size_t at = 0; at < squares; at++) {
    uint64_t square = 0;
    std::memcpy(&square, bytes + at * sizeof square, sizeof square);
    // Opposite corners change places in squares of 2, 4 and 8 bits a side.
    square = exchangeBits(square, 0x00aa00aa00aa00aa, 7);
    square = exchangeBits(square, 0x0000cccc0000cccc, 14);
    square = exchangeBits(square, 0x00000000f0f0f0f0, 28);
    std::memcpy(bytes + at * sizeof square, &square, sizeof square);
  }
}

template <class Word, bool kBigEndian>
struct StoredWords {
  static Word inOrder(Word word) {
    if constexpr (!kBigEndian) return word;
    if constexpr (sizeof word == 2) return __builtin_bswap16(word);
    if constexpr (sizeof word == 4) return __builtin_bswap32(word);
    return __builtin_bswap64(word);
  }

  static Word load(const uint8_t* words, size_t at) {
    Word word = 0;
    std::memcpy(&word, words + at * sizeof word, sizeof word);
    return inOrder(word);
  }

  static void store(uint8_t* words, size_t at, Word word) {
    word = inOrder(word);
    std::memcpy(words + at * sizeof word, &word, sizeof word);
  }

  static void subtract(Row row, const uint8_t* __restrict input, uint8_t* __restrict output) {
    const size_t samples = row.components * row.columns;
    std::memcpy(output, input, row.components * sizeof(Word));
    for (size_t at = row.components; at < samples; at++)
      store(output, at, load(input, at) - load(input, at - row.components));
  }

  /// One component at a time keeps the sum in a register.
  static void add(Row row, const uint8_t* __restrict input, uint8_t* __restrict output) {
    const size_t samples = row.components * row.columns;
    for (size_t component = 0; component < row.components; component++) {
      Word sum = 0;
      for (size_t at = component; at < samples; at += row.components) {
        sum += load(input, at);
        store(output, at, sum);
      }
    }
  }
};

template <class Word, bool kAdds>
void differenceWords(Row row, const uint8_t* input, uint8_t* output) {
  using Little = StoredWords<Word, false>;
  using Big = StoredWords<Word, (sizeof(Word) > 1)>;
  if constexpr (kAdds) {
    (row.bigEndian ? Big::add : Little::add)(row, input, output);
  } else {
    (row.bigEndian ? Big::subtract : Little::subtract)(row, input, output);
  }
}

template <bool kAdds>
void differenceRow(Row row, const uint8_t* input, uint8_t* output) {
  switch (row.sampleBytes) {
    case 1:
      return differenceWords<uint8_t, kAdds>(row, input, output);
    case 2:
      return differenceWords<uint16_t, kAdds>(row, input, output);
    case 4:
      return differenceWords<uint32_t, kAdds>(row, input, output);
    default:
      return differenceWords<uint64_t, kAdds>(row, input, output);
  }
}

}  // namespace

const reorder::Kernels reorderKernels = {movePlanesOfAnyWidth<false>, movePlanesOfAnyWidth<true>,
                                         transposeBitSquares, differenceRow<false>,
                                         differenceRow<true>};

}  // namespace coldframe::CF_ISA
CF_END_ISA
