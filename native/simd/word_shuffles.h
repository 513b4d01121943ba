// For each ballot of eight lanes, these are the byte shuffles that stand in for AVX-512's compress
// and expand.
#pragma once

#include <cstdint>

namespace coldframe {

struct WordShuffles {
  static constexpr int kWords = 8;

  uint16_t toTop[1 << kWords][kWords]{};
  uint16_t toLanes[1 << kWords][kWords]{};

  constexpr WordShuffles() {
    const auto bytesOfWord = [](int word) { return static_cast<uint16_t>(0x0100 + word * 0x0202); };
    for (unsigned votes = 0; votes < 1 << kWords; ++votes) {
      const int unused = kWords - __builtin_popcount(votes);
      int rank = 0;
      for (int lane = 0; lane < kWords; ++lane) {
        if ((votes >> lane & 1) == 0) continue;
        toTop[votes][unused + rank] = bytesOfWord(lane);
        toLanes[votes][lane] = bytesOfWord(rank++);
      }
    }
  }
};
alignas(16) inline constexpr WordShuffles kWordShuffles;

}  // namespace coldframe
