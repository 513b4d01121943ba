#include <algorithm>
#include <memory>

#include "wrappers/lz4/chains.h"
#include "wrappers/lz4/finders.h"

namespace coldframe::lz4 {
namespace {

/// This is the longest match whose length fits a token.
constexpr uint32_t kTokenLength = 18;
/// A match is dropped if a longer one starts fewer than this many bytes into it.
constexpr uint32_t kMinHeadStart = 3;

Match startingAt(const Match& match, uint32_t start) {
  return start > match.start ? Match{start, match.end() - start, match.distance} : match;
}

Match endingAt(const Match& match, uint32_t end) {
  return {match.start, std::min(match.end(), end) - match.start, match.distance};
}

/// Moves the start of `second` so that `first` keeps as much as a token can say.
Match yieldingTo(const Match& first, const Match& second) {
  return startingAt(second,
                    std::min({first.end(), first.start + kTokenLength, second.end() - kMinMatch}));
}

/// Chooses among up to three matches that overlap, each longer than the one before.
class LazyParser {
 public:
  LazyParser(Bytes content, uint32_t level, MatchSink& sink)
      : chains_(content, level), lastStart_(content.size() - kStartMargin), sink_(sink) {}

  void run() {
    while (goesOn_ && position_ <= lastStart_) {
      const Match match = chains_.search(position_, position_, kMinMatch - 1);
      if (match.length == 0) {
        position_++;
      } else {
        settle(match);
      }
    }
  }

 private:
  void emit(const Match& match) {
    goesOn_ = goesOn_ && sink_.take(match);
    position_ = match.end();
  }

  /// Looks for a longer match through the place that is `back` bytes before the end of `match`.
  Match longerThan(const Match& match, uint32_t back) {
    if (match.end() > lastStart_) return {};
    return chains_.search(match.end() - back, match.start, match.length);
  }

  void settle(Match first) {
    Match fallback = first;
    while (goesOn_) {
      Match second = longerThan(first, 2);
      if (second.length == 0) return emit(first);
      if (fallback.start < first.start && second.start < first.start + fallback.length)
        first = fallback;
      if (second.start < first.start + kMinHeadStart) {
        first = second;
        continue;
      }

      const Match third = settlePair(first, second);
      if (third.length == 0) return;
      second = startingAt(second, first.end());
      fallback = second.length < kMinMatch ? third : second;
      first = third;
    }
  }

  /// Emits `first`, and its successors while they overlap. Returns a match that makes `second`
  /// needless, or none if that was emitted too.
  Match settlePair(Match& first, Match& second) {
    while (true) {
      second = yieldingTo(first, second);
      const Match third = longerThan(second, 3);
      if (third.length == 0) {
        emit(endingAt(first, second.start));
        emit(second);
        return third;
      }
      if (third.start >= first.end() + kMinHeadStart) {
        emit(endingAt(first, second.start));
        first = second;
      } else if (third.start >= first.end()) {
        emit(first);
        return third;
      }
      second = third;
    }
  }

  Chains chains_;
  size_t lastStart_;
  MatchSink& sink_;
  uint32_t position_ = 0;
  bool goesOn_ = true;
};

}  // namespace

void findChainMatches(Bytes content, uint32_t level, MatchSink& sink) {
  std::make_unique<LazyParser>(content, level, sink)->run();
}

}  // namespace coldframe::lz4
