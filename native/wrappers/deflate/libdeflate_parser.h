// Chooses tokens as libdeflate does at levels 1 to 9.
#pragma once

#include "wrappers/deflate/match_finder.h"
#include "wrappers/deflate/model.h"

namespace coldframe::deflate {

class LibdeflateParser {
 public:
  LibdeflateParser(Model model, Bytes window, uint32_t /*start*/)
      : window_(window),
        level_(kLevels[model.level - 1]),
        favoursTinyInputs_(model.has(variant::kTinyInputs)),
        finder_(window, chainOf({model.hashBits, kFactor}),
                {level_.tries, level_.nice, kMaxDistance}),
        threeBytes_(chainOf({kUsualHashBits, kFactor, kThreeBytes})) {}

  void startBlock(uint32_t position);
  void skip(uint32_t /*position*/, uint32_t /*count*/) { forget(); }
  void forget() { planned_ = {}; }
  void accept(uint32_t position, Token token) { literals_[window_[position]] += !token.isMatch(); }

  [[gnu::always_inline]] Token predict(uint32_t position) {
    Token here = planned_;
    if (here.isMatch()) {
      if (position < plannedAt_) return {};
      forget();
    } else {
      if (position - settledFrom_ < settledCount_) {
        if (const Token token = settled_[position - settledFrom_]; token.word != 0) [[likely]] {
          return token;
        }
      } else {
        if (position >= nextReview_) review(position);
        if (finder_.survey().covers(position) && level_.lookahead < 2) settle(position);
      }
      here = search(position, shortest_ - 1, level_.tries);
      if (!here.isMatch()) return {};
      if (here.length() == kMinMatch && here.distance() > maxShortDistance()) return {};
    }
    if (here.length() >= level_.nice) return here;
    for (uint32_t ahead = 1; ahead <= level_.lookahead; ++ahead) {
      const Token next = search(position + ahead, here.length() - 1, level_.tries >> ahead);
      // A literal counts as the shortest match at the greatest distance, so that it never wins.
      const int gain = 4 * static_cast<int>(next.length() - here.length()) +
                       magnitude(here.distance()) -
                       magnitude(next.isMatch() ? next.distance() : UINT16_MAX);
      if (gain <= static_cast<int>(4 * ahead - 2)) continue;
      planned_ = next;
      plannedAt_ = position + ahead;
      return {};
    }
    return here;
  }

 private:
  struct Level {
    /// This many later positions are searched for a better match.
    uint32_t lookahead;
    uint32_t tries;
    uint32_t nice;
    /// These bound the shortest match that a block takes.
    uint32_t minShortest;
    uint32_t maxShortest;
  };

  static constexpr std::array<Level, kMaxLevel> kLevels{{{0, 2, 32, 4, 4},
                                                         {0, 6, 10, 3, 5},
                                                         {0, 12, 14, 3, 7},
                                                         {0, 16, 30, 3, 9},
                                                         {1, 16, 30, 3, 9},
                                                         {1, 35, 65, 3, 9},
                                                         {1, 100, 130, 3, 9},
                                                         {2, 300, 258, 3, 9},
                                                         {2, 600, 258, 3, 9}}};
  static constexpr uint32_t kFactor = 0x1E35A7BD;
  static constexpr uint32_t kMaxDistance = kWindowBytes - 1;

  static int magnitude(uint32_t distance) { return static_cast<int>(std::bit_width(distance)); }

  /// The writer files the first position under the hash 0, whatever its bytes are.
  Chain chainOf(ProductHash hash) const {
    return {window_, hash, hash(lowBits(wordAt(window_, 0), 32)) == 0};
  }

  uint32_t maxShortDistance() const { return level_.lookahead > 0 ? 8192 : 4096; }
  void setShortest(size_t values);
  void review(uint32_t position);
  void settle(uint32_t start);

  /// Returns the distance to the nearest position with the same short hash if three bytes match
  /// there, and else 0.
  uint32_t shortDistance(uint32_t position, uint32_t nearest) const {
    const uint32_t distance = nearest & (0U - (nearest <= kMaxDistance));
    const uint8_t* const here = window_.data() + position;
    const uint32_t difference = load<uint32_t>(here) ^ load<uint32_t>(here - distance);
    return distance & (0U - ((difference & kThreeBytes) == 0));
  }

  [[gnu::always_inline]] Token search(uint32_t position, uint32_t toBeat, uint32_t tries) {
    constexpr uint32_t kBytesNeeded = 5;
    if (position + kBytesNeeded > window_.size()) return {};
    const Token found = finder_.longest(position, std::max(toBeat, kMinMatch), tries);
    if (toBeat >= kMinMatch || found.isMatch()) return found;
    const uint32_t distance = shortDistance(position, threeBytes_.nearest(position));
    return matchIf(distance != 0, kMinMatch, distance);
  }

  Bytes window_;
  Level level_;
  bool favoursTinyInputs_;
  MatchFinder finder_;
  Chain threeBytes_;
  uint32_t shortest_ = kMinMatch;
  std::array<uint32_t, 256> literals_{};
  uint32_t blockStart_ = 0;
  uint32_t nextReview_ = 0;
  /// This is a better match ahead, up to which the tokens are literals.
  Token planned_;
  uint32_t plannedAt_ = 0;
  /// These are the tokens for some positions, with zeros for those that need a search.
  uint32_t settledFrom_ = 0;
  uint32_t settledCount_ = 0;
  std::array<Token, Survey::kMaxPositions> settled_;
};

}  // namespace coldframe::deflate
