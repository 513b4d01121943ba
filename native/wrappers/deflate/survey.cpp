#include "wrappers/deflate/survey.h"

namespace coldframe::deflate {

/// Calls `step(index, distance, round)` along each position's chain while it returns true.
template <class Step>
bool Survey::followAll(const Links& links, uint32_t maxFirst, uint32_t maxLater, uint32_t rounds,
                       Step step) {
  constexpr uint32_t kMaxMeanSteps = 8;
  // A walker is the index of its position, above its distance.
  std::array<uint32_t, kMaxPositions> walkers;
  const uint32_t start = start_;
  const uint32_t count = count_;
  uint32_t active = 0;
  for (uint32_t index = 0; index < count; ++index) {
    const uint32_t distance = links[start + index];
    walkers[active] = index << 16 | distance;
    active += distance - 1 < maxFirst;
  }
  for (uint32_t round = 1, steps = 0; active != 0; ++round) {
    if ((steps += active) > kMaxMeanSteps * count) break;
    const std::span<const uint32_t> before(walkers.data(), std::exchange(active, 0));
    for (const uint32_t walker : before) {
      const uint32_t index = walker >> 16;
      const uint32_t distance = walker & UINT16_MAX;
      const uint32_t link = links[start + index - distance];
      walkers[active] = walker + link;
      active += step(index, distance, round) & (distance + link <= maxLater);
    }
    if (round == rounds) active = 0;
  }
  for (const uint32_t walker : std::span(walkers).first(active)) {
    findings_[walker >> 16] = Finding::of(Finding::kOpenLength, 1, 0);
  }
  return active < count / 4;
}

bool Survey::take(Bytes window, uint32_t start, uint32_t count, const Links& links,
                  const FinerChain* fourBytes, SearchLimits limits) {
  start_ = start;
  count_ = count;
  findings_.fill(Finding::of(0, 1, 0));
  const uint8_t* const bytes = window.data() + start;
  const auto lengthAt = [bytes](uint32_t index, uint32_t distance) {
    const uint64_t difference =
        load<uint64_t>(bytes + index) ^ load<uint64_t>(bytes + index - distance);
    return equalBytes(difference | uint64_t{1} << 8 * Finding::kOpenLength);
  };
  const auto note = [this](uint32_t index, Finding finding) {
    findings_[index].word = std::max(findings_[index].word, finding.word);
  };

  const uint32_t enough = fourBytes ? kMinMatch : Finding::kOpenLength;
  const uint32_t maxLater = limits.maxDistance - limits.isEdgeForNearest;
  const bool isShort = followAll(
      links, limits.maxDistance, fourBytes ? std::min(maxLater, limits.maxShortDistance) : maxLater,
      limits.tries, [=](uint32_t index, uint32_t distance, uint32_t rank) {
        const uint32_t length = lengthAt(index, distance);
        note(index, Finding::of(length, rank, distance));
        return length < enough;
      });
  if (!fourBytes) return isShort;
  return isShort &
         followAll(fourBytes->links(), maxLater, maxLater, UINT32_MAX,
                   [=](uint32_t index, uint32_t distance, uint32_t /*round*/) {
                     const uint32_t length = lengthAt(index, distance);
                     const uint32_t rank = fourBytes->rank(start + index, distance);
                     const bool isInChain = length >= kMinMatch;
                     const bool isTried = isInChain & (rank <= limits.tries);
                     note(index, {Finding::of(length, rank, distance).word & (0U - isTried)});
                     return (isTried == isInChain) & (length < Finding::kOpenLength);
                   });
}

}  // namespace coldframe::deflate
