// Finds the match that a writer finds by walking a chain of positions with one hash.
#pragma once

#include <optional>

#include "wrappers/deflate/survey.h"

namespace coldframe::deflate {

/// It has three ways to the same answer, and takes the one that suits the content of late: a survey
/// where most positions are searched, a finer chain where walks are long, and a plain walk.
class MatchFinder {
 public:
  MatchFinder(Bytes window, Chain chain, SearchLimits limits)
      : window_(window), chain_(std::move(chain)), limits_(limits) {}

  MatchFinder(const MatchFinder&) = delete;

  /// Returns the best of `tries` candidates if it is longer than `toBeat`, or else a literal.
  [[gnu::always_inline]] Token longest(uint32_t position, uint32_t toBeat, uint32_t tries) {
    if (position >= nextReview_) [[unlikely]] {
      if (!review(position)) return walkNearEnd(position, toBeat, tries);
    }
    ++searches_;
    if (survey_.covers(position)) {
      const Survey::Finding finding = survey_.at(position);
      if (finding.holdsFor(tries)) [[likely]] {
        return matchIf(finding.length() > toBeat, finding.length(), finding.distance());
      }
    }
    const uint32_t nearest = chain_.nearest(position);
    if (nearest - 1 >= limits_.maxDistance) return {};
    Search search{position, toBeat, tries, maxDistanceAfter(nearest)};
    return finer_ != nullptr ? walkBoth(search) : walk<false>(search, limits_.nice);
  }

  /// A parser that reads the survey itself says how many searches that has spared.
  const Survey& survey() const { return survey_; }
  void countSearches(uint32_t count) { searches_ += count; }

  /// Leaves the positions between `position` and `next` out of the index.
  [[gnu::always_inline]] void skipAfter(uint32_t position, uint32_t next) {
    survey_.clear();
    if (sixBytes_) sixBytes_->undo(position + 1);
    chain_.skipAfter(position, next);
  }

 private:
  struct Search {
    uint32_t position;
    uint32_t toBeat;
    uint32_t tries;
    uint32_t maxDistance;
  };

  uint32_t maxDistanceAfter(uint32_t nearest) const {
    return limits_.maxDistance - (limits_.isEdgeForNearest && nearest != limits_.maxDistance);
  }

  template <bool kIsFiner>
  [[gnu::always_inline]] Token walk(Search search, uint32_t nice) {
    const Links& links = kIsFiner ? finer_->links() : chain_.links();
    const uint32_t position = search.position;
    const uint8_t* const here = window_.data() + position;
    const auto word = load<uint64_t>(here);
    uint32_t best = search.toBeat;
    uint32_t bestDistance = 0;
    uint32_t tried = 0;
    for (uint32_t distance = links[position]; distance <= search.maxDistance;
         distance += links[position - distance]) {
      const uint64_t difference = load<uint64_t>(here - distance) ^ word;
      if constexpr (kIsFiner) {
        // Ranks compare only within one of the writer's chains, and this hash can mix several.
        ++tried;
        if (lowBits(difference, 32) != 0) continue;
        if (finer_->rank(position, distance) > search.tries) break;
      }
      uint32_t length = equalBytes(difference | uint64_t{1} << 63);
      if (difference == 0) {
        const uint8_t* const end = here + std::max(best, 7U) - 3;
        if (load<uint32_t>(end) == load<uint32_t>(end - distance)) {
          length = matchLength(window_, position, distance, kMaxMatch);
        }
      }
      bestDistance = length > best ? distance : bestDistance;
      best = std::max(best, length);
      if (best >= nice && bestDistance != 0) break;
      if (!kIsFiner && ++tried == search.tries) break;
    }
    steps_ += tried;
    return matchIf(bestDistance != 0, best, bestDistance);
  }

  Token walkBoth(Search search);
  Token walkNearEnd(uint32_t position, uint32_t toBeat, uint32_t tries);
  /// Chooses how to search the next positions. Returns false near the window's end.
  bool review(uint32_t position);

  Bytes window_;
  Chain chain_;
  SearchLimits limits_;
  /// These count from the last review.
  uint32_t searches_ = Survey::kMaxPositions;
  uint32_t steps_ = 0;
  uint32_t nextReview_ = 0;
  uint32_t nextSurvey_ = 0;
  uint32_t excessSteps_ = 0;
  uint32_t sixBytesUntil_ = 0;
  std::optional<FinerChain> fourBytes_;
  std::optional<FinerChain> sixBytes_;
  /// Walks take this one of the two first, if any.
  FinerChain* finer_ = nullptr;
  Survey survey_;
};

}  // namespace coldframe::deflate
