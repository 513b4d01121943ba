#include "wrappers/deflate/matcher.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace coldframe::deflate {
namespace {

/// The compressors keep the end of their window free for the bytes ahead.
constexpr uint32_t kMaxDistance = kWindowBytes - kMaxMatch - kMinMatch - 1;
/// Lazy levels drop a three-byte match from further away than this.
constexpr uint32_t kMaxShortDistance = 4096;
constexpr uint32_t kSparseHashBits = 15;
constexpr uint32_t kIndexBatch = 1024;
constexpr uint32_t kWordBytes = 8;

template <uint32_t kBytes>
uint32_t sparseHash(uint64_t word) {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  return static_cast<uint32_t>((word << (64 - 8 * kBytes)) * kGoldenRatio >>
                               (64 - kSparseHashBits));
}

uint32_t compressorHash(uint64_t word, uint32_t hashBits) {
  const uint32_t shift = (hashBits + 2) / 3;
  const uint32_t firstTwo = lowBits(word, 8) << shift ^ lowBits(word >> 8, 8);
  return lowBits(firstTwo << shift ^ lowBits(word >> 16, 8), hashBits);
}

uint32_t equalBytes(uint64_t difference) {
  return static_cast<uint32_t>(std::countr_zero(difference)) / 8;
}

/// Returns the length of a match whose first word is known to be equal. It may exceed `limit`.
uint32_t extendMatch(Bytes window, uint32_t earlier, uint32_t position, uint32_t limit) {
  uint32_t length = kWordBytes;
  for (; length < limit; length += kWordBytes) {
    const uint64_t difference =
        wordAt(window, earlier + length) ^ wordAt(window, position + length);
    if (difference != 0) return length + equalBytes(difference);
  }
  return length;
}

}  // namespace

struct Matcher::Search {
  uint32_t position;
  uint32_t toBeat;
  uint32_t maxLength;
  uint32_t maxDistance;
  uint32_t candidates;
  Token found;
};

inline uint32_t Matcher::Chain::link(uint32_t position, uint32_t hash) {
  const uint32_t previous = std::exchange(heads[hash], position);
  links[position % kRingSize] = static_cast<uint16_t>(std::min(position - previous, kRingSize - 1));
  return previous;
}

Matcher::Matcher(Bytes window, uint32_t start, Settings settings)
    : window_(window),
      effort_(kEfforts[settings.level - 1]),
      hashBits_(settings.hashBits),
      position_(start),
      ranks_(std::min<size_t>(window.size(), kRingSize)),
      threeBytes_(hashBits_, ranks_.size()),
      fourBytes_(kSparseHashBits, ranks_.size()),
      sixBytes_(kSparseHashBits, ranks_.size()) {}

inline void Matcher::indexUpTo(uint32_t end) {
  const Bytes window = window_;
  const uint32_t hashBits = hashBits_;
  const bool isLazy = effort_.isLazy;
  for (uint32_t position = indexed_; position < end; ++position) {
    const uint64_t word = wordAt(window, position);
    const uint32_t previous = threeBytes_.link(position, compressorHash(word, hashBits));
    ranks_[position % kRingSize] = static_cast<uint16_t>(ranks_[previous % kRingSize] + 1);
    if (!isLazy) continue;
    fourBytes_.link(position, sparseHash<4>(word));
    sixBytes_.link(position, sparseHash<6>(word));
  }
  indexed_ = end;
}

/// Looks for the compressor's match among those of `kShortest` to `longest` bytes, given that no
/// longer one is within its reach. Returns whether the search is complete.
template <uint32_t kShortest>
[[gnu::always_inline]] inline bool Matcher::walk(const Chain& chain, uint32_t longest,
                                                 Search& search) const {
  const uint32_t position = search.position;
  const uint64_t word = wordAt(window_, position);
  const uint16_t rank = ranks_[position % kRingSize];
  const uint32_t stopAt = std::min({longest, effort_.nice, search.maxLength});
  uint32_t best = std::max(search.toBeat, kShortest - 1);
  uint32_t bestDistance = 0;

  uint32_t distance = chain.links[position % kRingSize];
  while (distance <= search.maxDistance && best < stopAt) {
    const uint32_t earlier = position - distance;
    const uint64_t difference = wordAt(window_, earlier) ^ word;
    // Ranks compare only within one three-byte chain, and a sparse hash can mix several.
    const bool sameChain = kShortest == kMinMatch || lowBits(difference, 8 * kMinMatch) == 0;
    if (sameChain &&
        static_cast<uint16_t>(rank - ranks_[earlier % kRingSize]) > search.candidates) {
      break;
    }
    uint32_t length = equalBytes(difference);
    if (difference == 0 && window_[earlier + best] == window_[position + best]) {
      length = extendMatch(window_, earlier, position, search.maxLength);
    } else if (difference == 0) {
      length = 0;
    }
    length = std::min(length, search.maxLength);
    bestDistance = length > best ? distance : bestDistance;
    best = std::max(best, length);
    distance += chain.links[earlier % kRingSize];
  }
  if (bestDistance != 0) search.found = matchOf(best, bestDistance);
  return bestDistance != 0 || search.toBeat + 1 >= kShortest;
}

/// Returns the compressor's match at `position` if it is longer than `toBeat`, or else a literal.
Token Matcher::search(uint32_t position, uint32_t toBeat) {
  const auto size = static_cast<uint32_t>(window_.size());
  const uint32_t maxLength = std::min(size - position, kMaxMatch);
  if (maxLength <= toBeat || position == 0) return {};
  if (position >= indexed_) {
    indexUpTo(std::min(position + (effort_.isLazy ? kIndexBatch : 1), size));
  }

  // Only the first candidate may lie at the full distance, and none at position zero.
  const uint32_t nearest = threeBytes_.links[position % kRingSize];
  const uint32_t maxDistance =
      std::min(nearest == kMaxDistance ? kMaxDistance : kMaxDistance - 1, position - 1);
  if (nearest > maxDistance) return {};

  const uint32_t candidates = toBeat >= effort_.good ? effort_.candidates / 4 : effort_.candidates;
  Search search{position, toBeat, maxLength, maxDistance, candidates, {}};
  if (!effort_.isLazy) {
    walk<kMinMatch>(threeBytes_, kMaxMatch, search);
  } else if (!walk<6>(sixBytes_, kMaxMatch, search) && !walk<4>(fourBytes_, 5, search)) {
    search.maxDistance = std::min(maxDistance, kMaxShortDistance);
    walk<kMinMatch>(threeBytes_, kMinMatch, search);
  }
  return search.found;
}

Token Matcher::predict() {
  const Token here =
      deferred_.isMatch() ? std::exchange(deferred_, {}) : search(position_, kMinMatch - 1);
  if (!effort_.isLazy || !here.isMatch() || here.length >= effort_.enough) return here;
  deferred_ = search(position_ + 1, here.length);
  return deferred_.isMatch() ? Token{} : here;
}

void Matcher::advance(Token token) {
  if (!effort_.isLazy && token.length > effort_.enough) {
    indexUpTo(position_ + 1);
    indexed_ = position_ + token.length;
  }
  position_ += token.length;
}

void Matcher::overrule(Token actual) {
  deferred_ = {};
  advance(actual);
}

void Matcher::skip(uint32_t count) {
  deferred_ = {};
  position_ += count;
}

}  // namespace coldframe::deflate
