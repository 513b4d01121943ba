// Declares the three forms of the step, and what they share.
#pragma once

#include <cstring>

#include "codecs/numbers/numbers.h"

namespace coldframe::numbers {

/// Reads and writes the words of an array, which need not be aligned.
template <class Word, class Byte = const uint8_t>
struct Words {
  std::span<Byte> bytes;
  bool bigEndian = false;

  size_t size() const { return bytes.size() / sizeof(Word); }

  Word operator[](size_t place) const {
    Word word;
    std::memcpy(&word, &bytes[place * sizeof word], sizeof word);
    return inOrder(word);
  }

  void set(size_t place, Word word) const {
    word = inOrder(word);
    std::memcpy(&bytes[place * sizeof word], &word, sizeof word);
  }

  Word inOrder(Word word) const {
    return bigEndian ? static_cast<Word>(__builtin_bswap64(word) >> (64 - 8 * sizeof word)) : word;
  }
};

template <class Word>
using MutableWords = Words<Word, uint8_t>;

struct SideStreams {
  ByteReader maps;
  ByteReader remainders;
};

Side splitHalves(Words<uint16_t> samples, MutableWords<int16_t> integers);
void joinHalves(Words<int16_t> integers, SideStreams& side, MutableWords<uint16_t> samples);

Side splitWide(Words<uint64_t> samples, Groups groups, MutableWords<int32_t> integers);
void joinWide(Words<int32_t> integers, Groups groups, SideStreams& side,
              MutableWords<uint64_t> samples);

/// `Word` is uint32_t for singles, and uint64_t for doubles.
template <class Word>
std::optional<Side> splitScaled(Words<Word> samples, Groups groups, MutableWords<int32_t> integers);
template <class Word>
void joinScaled(Words<int32_t> integers, Groups groups, SideStreams& side,
                MutableWords<Word> samples);

}  // namespace coldframe::numbers
