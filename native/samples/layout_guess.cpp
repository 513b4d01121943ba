#include "samples/layout_guess.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "common/least_squares.h"

namespace coldframe {
namespace {

constexpr size_t kStrips = 8;
constexpr size_t kStripBytes = 512;
/// Differences up to this size weigh more, so that the quiet high bytes of noisy samples count.
constexpr uint8_t kSmallDifference = 8;
constexpr uint8_t kSmallWeight = 8;

/// A period's cost must lie this fraction below its baseline, which is the cost of half the period.
constexpr double kLeastDip = 0.04;
/// A period must also gain this fraction of what the next sample gains. Otherwise it is just an
/// oscillation of the signal.
constexpr double kLeastGainShare = 0.4;
/// A period whose dip is within this fraction of the deepest is as good, and the shortest such
/// period wins.
constexpr double kDipTolerance = 0.15;

constexpr int kMantissaBits = 52;
constexpr size_t kExponents = 2048;
constexpr double kLeastPlausible = 1e-20;
constexpr double kMostPlausible = 1e20;
constexpr size_t kSamplesPerImplausible = 50;

uint32_t stripCost(const uint8_t* strip, const uint8_t* earlier) {
  uint32_t cost = 0;
  // Sums of 16 bits vectorise best, and are wide enough for half a strip.
  for (size_t start = 0; start < kStripBytes; start += kStripBytes / 2) {
    uint16_t sum = 0;
    for (size_t at = start; at < start + kStripBytes / 2; ++at) {
      const uint8_t rise = strip[at] - earlier[at];
      const uint8_t fall = earlier[at] - strip[at];
      const uint8_t distance = std::min(rise, fall);
      sum += static_cast<uint8_t>(distance + std::min(distance, kSmallDifference) * kSmallWeight);
    }
    cost += sum;
  }
  return cost;
}

bool isPlausible(double value) {
  return value == 0 || (std::abs(value) > kLeastPlausible && std::abs(value) < kMostPlausible);
}

}  // namespace

void measureLags(std::span<const uint8_t> bytes, std::span<uint32_t> costs) {
  requireArgument(bytes.size() >= 2 * std::max(costs.size(), kStripBytes), "too few bytes");
  const size_t spacing = (bytes.size() - costs.size() - kStripBytes) / kStrips;
  std::ranges::fill(costs, 0);
  for (size_t index = 0; index < kStrips; ++index) {
    const uint8_t* strip = &bytes[costs.size() + index * spacing];
    for (size_t lag = 1; lag < costs.size(); ++lag) costs[lag] += stripCost(strip, strip - lag);
  }
}

size_t cheapestLag(std::span<const uint32_t> costs, size_t stepBytes) {
  requireArgument(stepBytes > 0, "a step has no bytes");
  size_t best = 1;
  for (size_t steps = 2; steps * stepBytes < costs.size(); ++steps) {
    if (costs[steps * stepBytes] < costs[best * stepBytes]) best = steps;
  }
  return best;
}

size_t shortestDip(std::span<const uint32_t> costs, size_t stepBytes) {
  requireArgument(stepBytes > 0, "a step has no bytes");
  const auto cost = [&](size_t steps) -> double { return costs[steps * stepBytes]; };
  const auto baseline = [&](size_t steps) { return cost(steps / 2); };
  std::vector<size_t> dips;
  double deepest = std::numeric_limits<double>::infinity();
  for (size_t steps = 2; (steps + 1) * stepBytes < costs.size(); ++steps) {
    if (cost(steps) >= cost(steps - 1) || cost(steps) > cost(steps + 1)) continue;
    const double needed =
        std::max(baseline(steps) * kLeastDip, (baseline(steps) - cost(1)) * kLeastGainShare);
    if (baseline(steps) - cost(steps) <= needed) continue;
    dips.push_back(steps);
    deepest = std::min(deepest, cost(steps));
  }
  for (const size_t dip : dips) {
    if (cost(dip) - deepest <= (baseline(dip) - deepest) * kDipTolerance) return dip;
  }
  return 0;
}

double predictionBits(const SampleValues& samples, size_t lag, size_t probes) {
  requireArgument(lag < samples.size() && probes > 0, "too few samples");
  const bool isFloat = samples.type().encoding == SampleEncoding::Float;
  const size_t available = samples.size() - lag;
  const size_t count = std::min(available, probes);
  // A step with no small factor visits every channel and column alike.
  constexpr size_t kStep = 104729;

  // A difference costs the entropy of its exponent, plus its sign and its other bits.
  std::array<uint32_t, kExponents> exponents{};
  double bits = 0;
  size_t implausible = 0;
  for (size_t turn = 0; turn < count; ++turn) {
    const size_t at = turn * kStep % available;
    const double value = samples[at + lag];
    const double difference = value - samples[at];
    const auto word = std::bit_cast<uint64_t>(difference);
    ++exponents[(word >> kMantissaBits) % kExponents];
    if (!isPlausible(value)) ++implausible;
    if (difference == 0) continue;
    bits += 1 + (isFloat ? std::max(kMantissaBits - std::countr_zero(word), 0)
                         : std::ilogb(difference));
  }
  if (implausible * kSamplesPerImplausible > count) return std::numeric_limits<double>::infinity();
  const auto total = static_cast<double>(count);
  for (const uint32_t times : exponents) {
    if (times > 0) bits += times * portableLog2(total / times);
  }
  return bits / total;
}

}  // namespace coldframe
