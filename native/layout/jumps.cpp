#include "layout/jumps.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <utility>

namespace coldframe::layout {
namespace {

/// Few jumps show a long record best, and many a short one.
constexpr std::array<size_t, 3> kJumpCounts{32, 192, 1024};
constexpr float kLeastJumpBits = 1.5;
constexpr float kAdaptation = 1.0F / 16;

constexpr size_t kMostDistances = 256;
constexpr size_t kLeastDistance = 8;
constexpr size_t kLeastPairs = 3;
/// The distances on each side that show how many pairs chance brings.
constexpr size_t kFlank = 8;
/// In standard deviations.
constexpr float kLeastSurprise = 3.5;

/// A boundary exceeds this many places before it, or after it.
constexpr size_t kBoundaryReach = 4;
constexpr double kLeastBoundaryBits = 0.25;
/// Over the root of the count of records, this is well beyond what chance adds to a mean step.
constexpr double kChanceBits = 5;

using Ranked = std::pair<float, uint32_t>;

std::vector<uint32_t> highestOf(std::vector<Ranked> ranked, size_t most) {
  const auto end = ranked.begin() + static_cast<ptrdiff_t>(std::min(most, ranked.size()));
  const auto isHigher = [](Ranked a, Ranked b) {
    return a.first > b.first || (a.first == b.first && a.second < b.second);
  };
  std::ranges::nth_element(ranked, end, isHigher);
  std::sort(ranked.begin(), end, isHigher);
  std::vector<uint32_t> values;
  for (auto one = ranked.begin(); one != end; ++one) values.push_back(one->second);
  return values;
}

/// By how many standard deviations the pairs at a distance exceed those on its busier side.
float surpriseAt(std::span<const uint16_t> pairs, size_t distance, size_t clearance) {
  float before = 0;
  float after = 0;
  for (size_t off = clearance; off < clearance + kFlank; ++off) {
    before += static_cast<float>(pairs[distance - std::min(off, distance - 1)]);
    after += static_cast<float>(pairs[distance + off]);
  }
  const float usual = std::max(before, after) / kFlank;
  return (static_cast<float>(pairs[distance]) - usual) / std::sqrt(usual + 0.5F);
}

}  // namespace

std::vector<uint32_t> findJumps(Signal signal, size_t channels) {
  requireArgument(channels > 0 && signal.size() <= UINT32_MAX, "no such signal");
  // No step is a jump until a channel's usual one is known.
  constexpr float kUnknown = 24;
  std::vector<float> usual(channels, kUnknown);
  std::vector<float> last(channels, kUnknown);
  std::vector<Ranked> jumps;
  for (size_t at = channels, channel = 0; at < signal.size(); ++at) {
    const float bits = stepBits(signal[at] - signal[at - channels]);
    const float excess = bits - std::max(usual[channel], last[channel]);
    if (excess > kLeastJumpBits) jumps.emplace_back(excess, at);
    usual[channel] =
        at < 2 * channels ? bits : usual[channel] * (1 - kAdaptation) + bits * kAdaptation;
    last[channel] = bits;
    if (++channel == channels) channel = 0;
  }
  return highestOf(std::move(jumps), kJumpCounts.back());
}

std::vector<uint32_t> commonDistances(std::span<const uint32_t> jumps, size_t length,
                                      size_t channels) {
  // A stamp makes all channels jump, so pairs crowd around their true distance.
  const size_t clearance = channels + 1;
  const size_t longest = length / 2;
  const size_t shortest = std::max(kLeastDistance, 2 * clearance);
  std::vector<uint16_t> pairs(longest + clearance + kFlank);
  std::vector<uint32_t> frequent;
  std::vector<float> surprises;
  size_t taken = 0;
  for (const size_t count : kJumpCounts) {
    for (; taken < std::min(count, jumps.size()); ++taken) {
      for (const uint32_t other : jumps.first(taken)) {
        const uint32_t distance = std::max(other, jumps[taken]) - std::min(other, jumps[taken]);
        if (distance >= pairs.size() || ++pairs[distance] != kLeastPairs) continue;
        if (distance >= shortest && distance <= longest) frequent.push_back(distance);
      }
    }
    surprises.resize(frequent.size());
    for (size_t index = 0; index < frequent.size(); ++index) {
      surprises[index] = std::max(surprises[index], surpriseAt(pairs, frequent[index], clearance));
    }
  }
  std::vector<Ranked> common;
  for (size_t index = 0; index < frequent.size(); ++index) {
    if (surprises[index] > kLeastSurprise) common.emplace_back(surprises[index], frequent[index]);
  }
  return highestOf(std::move(common), kMostDistances);
}

std::vector<uint32_t> findBoundaries(Signal signal, size_t period) {
  requireArgument(period > 0 && period <= signal.size(), "a record is longer than the signal");
  const size_t records = signal.size() / period;
  // Sums of the steps at each place, between those of the record's other end.
  std::vector<float> padded(period + 2 * kBoundaryReach);
  const std::span sums = std::span(padded).subspan(kBoundaryReach, period);
  for (size_t start = 0; start < records * period; start += period) {
    for (size_t at = start == 0 ? 1 : 0; at < period; ++at) {
      sums[at] += stepBits(signal[start + at] - signal[start + at - 1]);
    }
  }
  if (records > 1) sums[0] *= static_cast<float>(records) / static_cast<float>(records - 1);
  for (size_t off = 0; off < kBoundaryReach; ++off) {
    padded[kBoundaryReach - 1 - off] = sums[period - 1 - off % period];
    padded[kBoundaryReach + period + off] = sums[off % period];
  }

  const auto count = static_cast<double>(records);
  const double least = count * std::max(kLeastBoundaryBits, kChanceBits / std::sqrt(count));
  const auto highestFrom = [&](size_t first) {
    return std::ranges::max(std::span(padded).subspan(first, kBoundaryReach));
  };
  std::vector<uint32_t> boundaries;
  for (size_t at = 0; at < period; ++at) {
    const float beside = std::min(highestFrom(at), highestFrom(at + kBoundaryReach + 1));
    if (sums[at] - beside > least) boundaries.push_back(at);
  }
  return boundaries;
}

double resumptionBits(Signal signal, std::span<const uint32_t> ends, size_t gap) {
  requireArgument(!ends.empty(), "no run ends");
  double bits = 0;
  for (const uint32_t end : ends) {
    requireArgument(end > 0 && end + gap < signal.size(), "a run lies outside the signal");
    bits += stepBits(signal[end + gap] - signal[end - 1]);
  }
  return bits / static_cast<double>(ends.size());
}

}  // namespace coldframe::layout
