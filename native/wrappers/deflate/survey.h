// Searches all positions of a stretch at once.
#pragma once

#include "wrappers/deflate/finer_chain.h"

namespace coldframe::deflate {

/// In samples, matches are short and nearly every position is searched. A walk along one chain then
/// spends its time waiting for links and mispredicting its end. A survey takes one step along each
/// of many chains in turn, without a branch.
class Survey {
 public:
  static constexpr uint32_t kMaxPositions = 1024;

  /// This is the best match at a position. A greater word is a better match.
  struct Finding {
    static constexpr uint32_t kMaxRank = 4096;
    /// A survey gives up on a position at a match this long.
    static constexpr uint32_t kOpenLength = 7;

    uint32_t word;

    static Finding of(uint32_t length, uint32_t rank, uint32_t distance) {
      return {length << 28 | (kMaxRank - rank) << 16 | distance};
    }
    uint32_t length() const { return word >> 28; }
    uint32_t distance() const { return word & UINT16_MAX; }
    /// Returns whether this is also the result of a walk over `tries` candidates.
    bool holdsFor(uint32_t tries) const {
      return (length() < kOpenLength) & (kMaxRank - (word >> 16) % kMaxRank <= tries);
    }
  };

  /// The positions must be indexed, and have eight bytes after them. `fourBytes` spares most of the
  /// steps along a chain of three. Returns whether chains were short enough to be worth it.
  bool take(Bytes window, uint32_t start, uint32_t count, const Links& links,
            const FinerChain* fourBytes, SearchLimits limits);
  void clear() { count_ = 0; }

  bool covers(uint32_t position) const { return position - start_ < count_; }
  uint32_t end() const { return start_ + count_; }
  const Finding& at(uint32_t position) const { return findings_[position - start_]; }

 private:
  template <class Step>
  bool followAll(const Links& links, uint32_t maxFirst, uint32_t maxLater, uint32_t rounds,
                 Step step);

  uint32_t start_ = 0;
  uint32_t count_ = 0;
  std::array<Finding, kMaxPositions> findings_;
};

}  // namespace coldframe::deflate
