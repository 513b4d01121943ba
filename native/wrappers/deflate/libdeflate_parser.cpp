#include "wrappers/deflate/libdeflate_parser.h"

namespace coldframe::deflate {

void LibdeflateParser::startBlock(uint32_t position) {
  constexpr size_t kSampleBytes = 4096;
  constexpr size_t kTinyBytes = 512;
  constexpr uint32_t kFirstReview = 10000;
  forget();
  const Bytes sample = window_.subspan(position, std::min(kSampleBytes, window_.size() - position));
  std::array<bool, 256> occurs{};
  for (const uint8_t byte : sample) occurs[byte] = true;
  const bool isTiny = favoursTinyInputs_ && sample.size() < kTinyBytes;
  setShortest(isTiny ? occurs.size() : std::count(occurs.begin(), occurs.end(), true));
  literals_.fill(0);
  blockStart_ = position;
  nextReview_ = level_.lookahead > 0 ? position + kFirstReview : UINT32_MAX;
}

/// The fewer values the literals have, the cheaper they are, and the longer a match must be.
void LibdeflateParser::setShortest(size_t values) {
  uint32_t shortest = kMinMatch;
  for (const size_t limit : {80, 45, 16, 10, 8, 6}) shortest += values < limit;
  shortest_ = std::clamp(shortest, level_.minShortest, level_.maxShortest);
  settledCount_ = 0;
}

void LibdeflateParser::review(uint32_t position) {
  uint32_t total = 0;
  for (const uint32_t count : literals_) total += count;
  setShortest(std::count_if(literals_.begin(), literals_.end(),
                            [total](uint32_t count) { return count > total / 1024; }));
  nextReview_ += position - blockStart_;
}

// Where a survey has the matches of a position and the next, the token there depends on nothing
// else: a match that is put off by one is found again by the next search. So all these tokens can
// be worked out in loops that have no branch, and that compilers turn into vector code.
void LibdeflateParser::settle(uint32_t start) {
  const Survey& survey = finder_.survey();
  const uint32_t count = std::min(survey.end(), nextReview_) - start;
  const uint32_t tries = level_.tries >> level_.lookahead;
  std::array<uint32_t, Survey::kMaxPositions> shortDistances{};
  if (shortest_ == kMinMatch) {
    threeBytes_.nearest(start);
    threeBytes_.nearest(start + count - 1);
    for (uint32_t index = 0; index < count; ++index) {
      shortDistances[index] = shortDistance(start + index, threeBytes_.links()[start + index]);
    }
  }

  std::array<int32_t, Survey::kMaxPositions> lengths;
  std::array<int32_t, Survey::kMaxPositions> distances;
  std::array<int32_t, Survey::kMaxPositions> worths;
  constexpr int32_t kOpen = -1;
  const Survey::Finding* const findings = &survey.at(start);
  for (size_t index = 0; index < count; ++index) {
    const Survey::Finding finding = findings[index];
    const uint32_t near = shortDistances[index];
    const bool isLong = finding.length() > kMinMatch;
    const auto length = static_cast<int32_t>(isLong ? finding.length() : near != 0 ? kMinMatch : 0);
    distances[index] = static_cast<int32_t>(isLong ? finding.distance() : near);
    lengths[index] = finding.holdsFor(tries) ? length : kOpen;
    // A float's exponent is the magnitude.
    worths[index] =
        4 * length - (std::bit_cast<int32_t>(static_cast<float>(distances[index])) >> 23);
  }

  const auto shortest = static_cast<int32_t>(shortest_);
  const auto far = static_cast<int32_t>(maxShortDistance());
  const int32_t ifLazy = level_.lookahead > 0 ? -1 : 0;
  const auto mask = [](bool isSo) { return -static_cast<int32_t>(isSo); };
  uint32_t settled = 0;
  for (size_t index = 0; index + 1 < count; ++index) {
    const int32_t length = lengths[index];
    const int32_t next = lengths[index + 1];
    const int32_t ifFound =
        mask(length >= shortest) & ~(mask(length == kMinMatch) & mask(distances[index] > far));
    const int32_t ifPutOff =
        ifLazy & mask(next >= length) & mask(worths[index + 1] - worths[index] > 2);
    const int32_t ifOpen = mask(length == kOpen) | (ifFound & ifLazy & mask(next == kOpen));
    const int32_t word = (((length | distances[index] << 16) ^ 1) & ifFound & ~ifPutOff) ^ 1;
    settled_[index].word = static_cast<uint32_t>(word & ~ifOpen);
    settled += 1 + ifOpen;
  }
  settledFrom_ = start;
  settledCount_ = count - 1;
  finder_.countSearches(settled / 2);
}

}  // namespace coldframe::deflate
