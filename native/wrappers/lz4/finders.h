// Predicts the matches that LZ4's compressors choose. docs/format/lz4.md fixes each finder.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "common/bytes.h"
#include "wrappers/lz4/block.h"

namespace coldframe::lz4 {

/// No match starts in the last `kStartMargin - 1` bytes, or covers any of the last `kEndMargin`.
constexpr uint32_t kStartMargin = 12;
constexpr uint32_t kEndMargin = 5;
/// Adding this to the positions in a table puts an empty slot out of reach.
constexpr uint32_t kBias = kMaxDistance + 1;

enum class Finder : uint8_t {
  /// LZ4_compress_fast since version 1.7.3, on a 64-bit machine.
  kFast,
  /// The same in versions 1.7.0 to 1.7.2.
  kFastOld,
  /// The same on a 32-bit machine.
  kFast32,
  /// LZ4_compress_HC at levels up to 9.
  kChains,
  /// LZ4_compress_HC at levels 1 and 2, since version 1.10. It has one level.
  kTwoTables,
};

constexpr uint32_t kMaxAcceleration = 65537;
constexpr uint32_t kMaxChainLevel = 9;

struct Model {
  Finder finder = Finder::kFast;
  /// The acceleration of a fast finder, or the level of another. It is at least 1.
  uint32_t level = 1;

  bool operator==(const Model&) const = default;
};

class MatchSink {
 public:
  /// Returns whether the finder should go on.
  virtual bool take(const Match& match) = 0;

 protected:
  ~MatchSink() = default;
};

/// These need more than `kStartMargin` bytes of content.
void findFastMatches(Bytes content, Model model, MatchSink& sink);
void findChainMatches(Bytes content, uint32_t level, MatchSink& sink);
void findTwoTableMatches(Bytes content, MatchSink& sink);

template <class Word>
Word wordAt(const uint8_t* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

inline uint32_t hashOfFour(const uint8_t* bytes, int bits) {
  return wordAt<uint32_t>(bytes) * 2654435761U >> (32 - bits);
}

/// Counts the bytes from `later` up to `limit` that equal those from `earlier`.
inline uint32_t commonLength(const uint8_t* earlier, const uint8_t* later, const uint8_t* limit) {
  const auto most = static_cast<uint32_t>(limit - later);
  uint32_t length = 0;
  for (; length + sizeof(uint64_t) <= most; length += sizeof(uint64_t)) {
    const uint64_t unequal = wordAt<uint64_t>(earlier + length) ^ wordAt<uint64_t>(later + length);
    if (unequal != 0) return length + std::countr_zero(unequal) / 8;
  }
  while (length < most && earlier[length] == later[length]) length++;
  return length;
}

/// Moves a match's start back as far as its bytes repeat, but not beyond `floor`.
inline Match grownBack(Bytes content, const Match& match, uint32_t floor) {
  const uint32_t distance = match.distance;
  uint32_t start = match.start;
  while (start > floor && start > distance && content[start - 1] == content[start - 1 - distance])
    start--;
  return {start, match.end() - start, distance};
}

/// Returns the match of two places whose first four bytes are equal, grown both ways.
inline Match grownMatch(Bytes content, uint32_t source, uint32_t position, uint32_t floor) {
  const uint32_t more = commonLength(&content[source + kMinMatch], &content[position + kMinMatch],
                                     &content[content.size() - kEndMargin]);
  return grownBack(content, {position, kMinMatch + more, position - source}, floor);
}

}  // namespace coldframe::lz4
