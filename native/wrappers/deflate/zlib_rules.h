// Says how zlib and its forks choose matches at each setting.
#pragma once

#include "wrappers/deflate/chain.h"
#include "wrappers/deflate/model.h"

namespace coldframe::deflate {

/// They keep this much of their window free for the bytes ahead.
constexpr uint32_t kZlibLookahead = kMaxMatch + kMinMatch + 1;

enum class ZlibStyle : uint8_t { kGreedy, kMedium, kLazy };

struct ZlibRules {
  ZlibStyle style;
  /// A lazy search for a match to beat one this long tries a quarter of the candidates.
  uint32_t good;
  /// A lazy level takes a match this long at once.
  uint32_t enough;
  /// A match this long ends the search.
  uint32_t nice;
  uint32_t tries;
  /// The inside of a longer match is not indexed.
  uint32_t maxIndexed = kMaxMatch;
  /// The last position of such a match is indexed after all.
  bool indexesLast = false;
  bool indexesFirst = false;
  uint32_t shortest = kMinMatch;
  /// A three-byte match from further away is dropped.
  uint32_t maxShortDistance = kWindowBytes;
  Hash hash = RollingHash{kUsualHashBits};
};

ZlibRules zlibRulesOf(Model model);

}  // namespace coldframe::deflate
