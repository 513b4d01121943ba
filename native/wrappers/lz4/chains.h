// Searches hash chains for a long match, as LZ4_compress_HC does.
#pragma once

#include <algorithm>
#include <cstdint>

#include "wrappers/lz4/finders.h"

namespace coldframe::lz4 {

class Chains {
 public:
  Chains(Bytes content, uint32_t level)
      : content_(content),
        attempts_(std::max(2U, 1U << (level - 1))),
        skipsRuns_(level == kMaxChainLevel) {}

  /// Returns the longest match that covers four bytes at `position`, starts no earlier than `floor`
  /// and is longer than `toBeat`. If there is none, its length is zero. Positions must not fall.
  Match search(uint32_t position, uint32_t floor, uint32_t toBeat) {
    insertBefore(position);
    const uint8_t* bytes = content_.data();
    const uint32_t four = wordAt<uint32_t>(bytes + position);
    const int32_t lowest = position - std::min(position, kMaxDistance);
    const bool isInRun = skipsRuns_ && four == bytes[position] * 0x01010101U;
    uint32_t ownRun = 0;
    Match best;
    int32_t source = newest_[hashOfFour(bytes + position, kHashBits)] - kBias;
    for (uint32_t left = attempts_; left > 0 && source >= lowest; left--) {
      const uint8_t* probe = bytes + floor + std::max(toBeat, best.length) - 1;
      if (wordAt<uint16_t>(probe) == wordAt<uint16_t>(probe - (position - source)) &&
          wordAt<uint32_t>(bytes + source) == four) {
        const Match match = grownMatch(content_, source, position, floor);
        if (match.length > std::max(toBeat, best.length)) best = match;
      }
      const bool entersRun = isInRun && gapBefore(source) == 1 && source > lowest &&
                             wordAt<uint32_t>(bytes + source - 1) == four;
      source -= gapBefore(source);
      if (!entersRun) continue;

      // Only one place in a run of one byte is worth trying.
      if (ownRun == 0) ownRun = runFrom(position);
      const uint32_t ahead = runFrom(source);
      const int32_t runEnd = source + ahead;
      while (source > lowest && bytes[source - 1] == bytes[position]) source--;
      const uint32_t run = runEnd - source;
      if (run >= ownRun && ahead <= ownRun) {
        source = runEnd - ownRun;
      } else if (floor == position) {
        if (std::min(run, ownRun) > std::max(toBeat, best.length))
          best = {position, std::min(run, ownRun), position - source};
        source -= gapBefore(source);
      }
    }
    return best;
  }

 private:
  static constexpr int kHashBits = 15;

  uint16_t gapBefore(uint32_t position) const { return gaps_[position % kBias]; }

  uint32_t runFrom(uint32_t position) const {
    const uint8_t* first = &content_[position];
    return 1 + commonLength(first, first + 1, &content_[content_.size() - kEndMargin]);
  }

  void insertBefore(uint32_t end) {
    for (uint32_t position = inserted_; position < end; position++) {
      uint32_t& newest = newest_[hashOfFour(&content_[position], kHashBits)];
      gaps_[position % kBias] = std::min(position + kBias - newest, kMaxDistance);
      newest = position + kBias;
    }
    inserted_ = end;
  }

  Bytes content_;
  uint32_t attempts_;
  bool skipsRuns_;
  uint32_t inserted_ = 0;
  uint32_t newest_[1 << kHashBits] = {};
  /// How far back each position's hash last occurred.
  uint16_t gaps_[kBias];
};

}  // namespace coldframe::lz4
