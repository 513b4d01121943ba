// Gives access to the text that a block may copy from: earlier blocks through their tables, and the
// block's own earlier text.
#pragma once

#include <algorithm>

#include "codecs/grammar/copy_table.h"

namespace coldframe::grammar {

class Sources {
 public:
  /// Writers replace the wildcards in `text` as they go.
  Sources(std::span<const CopyTable* const> earlier, std::span<uint8_t> text, Alphabet alphabet)
      : earlier_(earlier), text_(text), alphabet_(alphabet) {}

  uint32_t ownBlock() const { return countOf(earlier_); }
  std::span<uint8_t> text() const { return text_; }
  Alphabet alphabet() const { return alphabet_; }
  const CopyTable& table(uint32_t block) const { return *earlier_[block]; }

  bool isWildcard(uint32_t position) const {
    return alphabet_ == Alphabet::Bases && (text_[position] & kWildcard) != 0;
  }

  struct Range {
    uint32_t start;
    uint32_t end;
  };

  /// Returns the positions that may be copied along a diagonal.
  Range validRange(const Diagonal& diagonal) const {
    const bool own = diagonal.block == ownBlock();
    if (!own && table(diagonal.block).header.alphabet != alphabet_) return {0, 0};
    const int64_t length = own ? countOf(text_) : table(diagonal.block).header.textLength;
    const int64_t origin = diagonal.origin;
    int64_t start = diagonal.reversed ? origin - length + 1 : -origin;
    const int64_t end = diagonal.reversed ? origin + 1 : length - origin;
    // A source in the block itself must come before its copy.
    if (own && diagonal.reversed) start = std::max(start, origin / 2 + 1);
    if (own && !diagonal.reversed && origin >= 0) return {0, 0};
    const auto inText = [&](int64_t position) {
      return static_cast<uint32_t>(std::clamp<int64_t>(position, 0, countOf(text_)));
    };
    return {inText(start), inText(end)};
  }

  /// Reads the source of the positions from `start` on, which must be in the diagonal's valid
  /// range.
  void read(const Diagonal& diagonal, uint32_t start, std::span<uint8_t> output) const {
    const uint32_t from = diagonal.lowestSource(start, start + countOf(output));
    if (diagonal.block != ownBlock()) {
      TextReader(earlier_).read(diagonal.block, from, diagonal.reversed, output);
      return;
    }
    copyStrand(text_.subspan(from, output.size()), diagonal.reversed, output.data());
    if (alphabet_ != Alphabet::Bases) return;
    for (uint8_t& base : output) base &= kBaseMask;
  }

 private:
  std::span<const CopyTable* const> earlier_;
  std::span<uint8_t> text_;
  Alphabet alphabet_;
};

/// Returns how many bytes at the start of two arrays are equal.
inline uint32_t commonPrefix(const uint8_t* left, const uint8_t* right, uint32_t limit) {
  constexpr uint32_t kWord = sizeof(uint64_t);
  constexpr uint32_t kLongStep = 256;
  uint32_t count = 0;
  while (count + kWord <= limit) {
    const uint64_t difference = loadWord(left + count) ^ loadWord(right + count);
    if (difference != 0) return count + std::countr_zero(difference) / 8;
    count += kWord;
    if (count != kLongStep) continue;
    while (count + kLongStep <= limit && std::memcmp(left + count, right + count, kLongStep) == 0) {
      count += kLongStep;
    }
  }
  while (count < limit && left[count] == right[count]) ++count;
  return count;
}

/// Returns how many bytes before two places are equal.
inline uint32_t commonSuffix(const uint8_t* leftEnd, const uint8_t* rightEnd, uint32_t limit) {
  constexpr uint32_t kWord = sizeof(uint64_t);
  uint32_t count = 0;
  for (; count + kWord <= limit; count += kWord) {
    const uint64_t difference =
        loadWord(leftEnd - count - kWord) ^ loadWord(rightEnd - count - kWord);
    if (difference != 0) return count + std::countl_zero(difference) / 8;
  }
  while (count < limit && *(leftEnd - count - 1) == *(rightEnd - count - 1)) ++count;
  return count;
}

}  // namespace coldframe::grammar
