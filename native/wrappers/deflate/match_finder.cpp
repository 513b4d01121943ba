#include "wrappers/deflate/match_finder.h"

namespace coldframe::deflate {

Token MatchFinder::walkBoth(Search search) {
  if (search.position >= finer_->end()) finer_->catchUp(chain_, search.position);
  const uint32_t longestUnseen = finer_->hashedBytes() - 1;
  Search forLong = search;
  forLong.toBeat = std::max(search.toBeat, longestUnseen);
  const Token found = walk<true>(forLong, limits_.nice);
  if (found.isMatch() || search.toBeat >= longestUnseen) return found;
  return walk<false>(search, longestUnseen);
}

Token MatchFinder::walkNearEnd(uint32_t position, uint32_t toBeat, uint32_t tries) {
  const uint32_t maxLength = std::min(static_cast<uint32_t>(window_.size()) - position, kMaxMatch);
  if (maxLength <= toBeat) return {};
  uint32_t distance = chain_.nearest(position);
  const uint32_t maxDistance = maxDistanceAfter(distance);
  Token best = matchOf(toBeat, 0);
  for (; tries > 0 && distance - 1 < maxDistance && best.length() < maxLength;
       --tries, distance += chain_.links()[position - distance]) {
    if (window_[position + best.length()] != window_[position + best.length() - distance]) continue;
    const uint32_t length = matchLength(window_, position, distance, maxLength);
    if (length <= best.length()) continue;
    best = matchOf(length, distance);
    if (length >= limits_.nice) break;
  }
  return best.isMatch() ? best : Token{};
}

bool MatchFinder::review(uint32_t position) {
  constexpr uint32_t kSpan = Survey::kMaxPositions;
  constexpr uint32_t kEndBytes = kMaxMatch + sizeof(uint64_t);
  if (position + kEndBytes >= window_.size()) return false;
  const uint32_t count =
      std::min(kSpan, static_cast<uint32_t>(window_.size()) - kEndBytes - position);
  nextReview_ = position + count;

  // Indexing by six bytes costs a few steps a byte, and must first catch up on a window.
  constexpr uint32_t kCheapSteps = 4 * kSpan;
  constexpr uint32_t kMinTriesToSpare = 16;
  constexpr uint32_t kSixBytesSpan = 128 * kSpan;
  excessSteps_ = std::max(excessSteps_ + std::exchange(steps_, 0), kCheapSteps) - kCheapSteps;
  const uint32_t behind = std::min(position - (sixBytes_ ? sixBytes_->end() : 0), kWindowBytes);
  if (limits_.tries >= kMinTriesToSpare && excessSteps_ > behind / 2) {
    if (!sixBytes_) sixBytes_.emplace(window_, 6);
    sixBytesUntil_ = position + kSixBytesSpan;
    excessSteps_ = 0;
  }

  finer_ = position < sixBytesUntil_ ? &*sixBytes_ : nullptr;

  const bool isDense = std::exchange(searches_, 0) > kSpan * 2 / 5;
  if (!isDense || position < nextSurvey_ || !chain_.worksAheadOf(position)) return true;
  chain_.nearest(position);
  chain_.nearest(position + count - 1);
  if (limits_.maxShortDistance != 0) {
    if (!fourBytes_) fourBytes_.emplace(window_, 4);
    fourBytes_->catchUp(chain_, position);
    if (finer_ == nullptr) finer_ = &*fourBytes_;
  }
  const FinerChain* const fourBytes = fourBytes_ ? &*fourBytes_ : nullptr;
  if (!survey_.take(window_, position, count, chain_.links(), fourBytes, limits_)) {
    nextSurvey_ = position + 16 * kSpan;
  }
  return true;
}

}  // namespace coldframe::deflate
