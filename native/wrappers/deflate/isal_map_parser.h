// Chooses tokens nearly as ISA-L's x86 code does at level 3.
#pragma once

#include "wrappers/deflate/chain.h"
#include "wrappers/deflate/model.h"

namespace coldframe::deflate {

/// The writer finds a match for every position, a vector of them at a time, and then lets each long
/// match stand in for the shorter ones that it covers. Where its vectors start is not known here.
class IsalMapParser {
 public:
  IsalMapParser(Model model, Bytes window, uint32_t start)
      : window_(window),
        chain_(window, PairedHash{model.hashBits}, true),
        lanes_(model.has(variant::kWideVectors) ? 16 : 8),
        scanned_(start) {}

  void startBlock(uint32_t /*position*/) {}
  void skip(uint32_t position, uint32_t count) { scanned_ = std::max(scanned_, position + count); }
  void forget() {}
  void accept(uint32_t /*position*/, Token /*token*/) {}

  Token predict(uint32_t position) {
    Token own;
    for (; scanned_ <= position; ++scanned_) {
      own = ownMatch(scanned_);
      if (own.length() < lanes_) continue;
      coverDistance_ = own.distance();
      coverEnd_ =
          scanned_ + matchLength(window_, scanned_, coverDistance_, left(scanned_, kMaxCover));
      scanned_ = coverEnd_ - 1;
    }
    if (position >= coverEnd_) return own;
    own = ownMatch(position);
    const uint32_t covered = std::min(coverEnd_ - position, kMaxMatch);
    return covered >= kMinMatch && covered > own.length() ? matchOf(covered, coverDistance_) : own;
  }

 private:
  static constexpr uint32_t kShortest = 4;
  static constexpr uint32_t kComparedBytes = 8;
  static constexpr uint32_t kMaxCover = 4096;

  uint32_t left(uint32_t position, uint32_t most) const {
    return std::min(static_cast<uint32_t>(window_.size()) - position, most);
  }

  /// A position that is very near probably shares a vector with this one, and so is not seen.
  Token candidate(uint32_t position) {
    if (position == window_.size()) return {};
    uint32_t distance = chain_.nearest(position);
    while (distance < lanes_ / 2) distance += chain_.links()[position - distance];
    if (distance > kWindowBytes) return {};
    return matchOf(matchLength(window_, position, distance, left(position, lanes_)), distance);
  }

  Token ownMatch(uint32_t position) {
    const Token here = candidate(position);
    if (here.length() < kShortest) return {};
    const bool yields =
        here.length() < kComparedBytes && candidate(position + 1).length() > here.length();
    return yields ? Token{} : here;
  }

  Bytes window_;
  Chain chain_;
  uint32_t lanes_;
  /// The positions before this have been looked at for long matches, or lie inside one.
  uint32_t scanned_;
  uint32_t coverEnd_ = 0;
  uint32_t coverDistance_ = 0;
};

}  // namespace coldframe::deflate
