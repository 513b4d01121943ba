// Chooses tokens as zlib, GNU gzip, Chromium's zlib and zlib-ng do.
#pragma once

#include "wrappers/deflate/match_finder.h"
#include "wrappers/deflate/zlib_rules.h"

namespace coldframe::deflate {

template <ZlibStyle kStyle>
class ZlibParser {
 public:
  ZlibParser(Model model, Bytes window, uint32_t /*start*/)
      : window_(window),
        rules_(zlibRulesOf(model)),
        finder_(window, Chain(window, rules_.hash, rules_.indexesFirst, rules_.maxIndexed < 16),
                {rules_.tries, rules_.nice, (1U << model.windowBits) - kZlibLookahead, true,
                 hasThreeByteChains() ? rules_.maxShortDistance : 0}) {}

  void startBlock(uint32_t /*position*/) {}
  void skip(uint32_t /*position*/, uint32_t /*count*/) { forget(); }
  void forget() { hasPlan_ = false; }

  [[gnu::always_inline]] Token predict(uint32_t position) {
    if constexpr (kStyle == ZlibStyle::kLazy) return predictLazily(position);
    if constexpr (kStyle == ZlibStyle::kMedium) return predictMedium(position);
    return search(position);
  }

  [[gnu::always_inline]] void accept(uint32_t position, Token token) {
    if (kStyle == ZlibStyle::kLazy || token.length() <= rules_.maxIndexed) return;
    finder_.skipAfter(position, position + token.length() - rules_.indexesLast);
  }

 private:
  bool hasThreeByteChains() const {
    return kStyle == ZlibStyle::kLazy && std::holds_alternative<RollingHash>(rules_.hash);
  }

  [[gnu::always_inline]] Token search(uint32_t position) {
    return finder_.longest(position, rules_.shortest - 1, rules_.tries);
  }

  /// A match gives way to a longer one at the next position.
  [[gnu::always_inline]] Token predictLazily(uint32_t position) {
    Token here = planned_;
    if (!std::exchange(hasPlan_, false)) {
      here = search(position);
      if (!here.isMatch()) return {};
      if (here.length() == kMinMatch && here.distance() > rules_.maxShortDistance) return {};
    }
    if (here.length() >= rules_.enough) return here;
    const uint32_t tries = here.length() >= rules_.good ? rules_.tries / 4 : rules_.tries;
    planned_ = finder_.longest(position + 1, here.length(), tries);
    hasPlan_ = planned_.isMatch();
    return hasPlan_ ? Token{} : here;
  }

  /// A match gives way if the one after it can grow backwards over all but a byte of it.
  [[gnu::always_inline]] Token predictMedium(uint32_t position) {
    constexpr uint32_t kMaxGrown = 256;
    Token here = std::exchange(hasPlan_, false) ? planned_ : search(position);
    while (here.isMatch() && position + std::max(here.length(), kZlibLookahead) < size()) {
      accept(position, here);
      const uint32_t next = position + here.length();
      planned_ = search(next);
      hasPlan_ = true;
      if (!planned_.isMatch()) return here;
      const uint32_t room = kMaxGrown - std::min(planned_.length(), kMaxGrown);
      const uint32_t source = next - planned_.distance();
      const uint32_t most = std::min({here.length(), room, source - 1});
      if (most + 1 < here.length() ||
          window_[position + 1] != window_[source + 1 - here.length()]) {
        return here;
      }
      uint32_t grown = 0;
      while (grown < most && window_[next - 1 - grown] == window_[source - 1 - grown]) ++grown;
      if (grown + 1 < here.length()) return here;
      planned_ = matchOf(planned_.length() + grown, planned_.distance());
      if (grown < here.length()) return {};
      here = planned_;
      hasPlan_ = false;
    }
    return here;
  }

  uint32_t size() const { return static_cast<uint32_t>(window_.size()); }

  Bytes window_;
  ZlibRules rules_;
  MatchFinder finder_;
  /// The search that decided the last token also found the next.
  bool hasPlan_ = false;
  Token planned_;
};

/// These are the strategies that match only the byte before, or nothing.
class RunParser {
 public:
  RunParser(Model model, Bytes window, uint32_t /*start*/)
      : window_(window), maxLength_(model.has(variant::kNoMatches) ? 0 : kMaxMatch) {}

  void startBlock(uint32_t /*position*/) {}
  void skip(uint32_t /*position*/, uint32_t /*count*/) {}
  void forget() {}
  void accept(uint32_t /*position*/, Token /*token*/) {}

  Token predict(uint32_t position) const {
    const uint32_t limit = std::min(static_cast<uint32_t>(window_.size()) - position, maxLength_);
    const uint32_t length = position == 0 ? 0 : matchLength(window_, position, 1, limit);
    return length >= kMinMatch ? matchOf(length, 1) : Token{};
  }

 private:
  Bytes window_;
  uint32_t maxLength_;
};

}  // namespace coldframe::deflate
