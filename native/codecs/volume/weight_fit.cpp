#include "codecs/volume/weight_fit.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "common/least_squares.h"

namespace coldframe::volume {
namespace {

/// As the weights sum to one, the fit is on differences from tap 0. The array slot that this frees
/// holds the target.
constexpr int kFeatures = kTaps - 1;
using Differences = std::array<int16_t, kTaps>;

constexpr int kTapOfEachRow[] = {0, 2, 5, 12, 15, 17, 19};

struct Probe {
  /// These are taps 1 onwards and then the sample itself, each less tap 0.
  Differences differences;
  int32_t activity;
};

/// Computes the same activity as `classOf` in steps.h, from the taps WW, N, NW, NE and NN less W.
int32_t activityOf(const Differences& differences) {
  const int32_t north = differences[1];
  const int32_t activity = std::abs(differences[0]) + std::abs(differences[2]) +
                           std::abs(north - differences[2]) + std::abs(north - differences[3]) +
                           std::abs(north - differences[4]);
  return std::min<int32_t>(activity, INT16_MAX);
}

/// Picks positions for probes from `first` on. It skips background samples, which are not
/// predicted.
std::vector<int32_t> pickProbePlaces(const WeightFit& fit, int32_t first) {
  const SpecialValues& special = fit.plan.special;
  // Probes come in runs, which share their cache misses.
  constexpr int32_t kRunProbes = 8;
  constexpr int32_t kSpacing = 5;
  const int32_t range = fit.end - first - kRunProbes * kSpacing;
  const int32_t runs = range > 0 ? fit.probeCount / kRunProbes : 0;
  std::vector<int32_t> places(static_cast<size_t>(runs) * kRunProbes);
  ProbePicker picker;
  for (int32_t run = 0; run < runs; ++run) {
    const int32_t start = first + picker.next(run, runs, range);
    for (int32_t probe = 0; probe < kRunProbes; ++probe) {
      places[run * kRunProbes + probe] = start + probe * kSpacing;
    }
  }
  if (!special.hasBackground) return places;
  size_t kept = 0;
  for (size_t index = 0; index < places.size(); ++index) {
    constexpr size_t kProbesAhead = 128;
    __builtin_prefetch(
        fit.plane.addressOf(places[std::min(index + kProbesAhead, places.size() - 1)]));
    places[kept] = places[index];
    kept += fit.plane.sampleAt(places[index]) != special.background;
  }
  places.resize(kept);
  return places;
}

std::vector<Probe> takeProbes(const WeightFit& fit, int32_t lag) {
  std::array<int32_t, kTaps + 1> offsets{};
  for (int index = 0; index < kTaps; ++index) {
    const Tap tap = tapAt(index);
    offsets[index] = tap.x + (tap.y - (tap.inReference ? lag : 0)) * fit.plan.layout.columns;
  }
  const std::vector<int32_t> places =
      pickProbePlaces(fit, std::max(fit.first, -std::ranges::min(offsets)));
  std::vector<Probe> probes(places.size());
  const Plane plane = fit.plane;
  for (size_t index = 0; index < places.size(); ++index) {
    constexpr size_t kProbesAhead = 32;
    const uint8_t* const coming =
        plane.addressOf(places[std::min(index + kProbesAhead, places.size() - 1)]);
    for (const int tap : kTapOfEachRow) __builtin_prefetch(coming + ptrdiff_t{2} * offsets[tap]);
    const uint8_t* const centre = plane.addressOf(places[index]);
    for (int tap = 0; tap < kTaps; ++tap) {
      std::memcpy(&probes[index].differences[tap], centre + ptrdiff_t{2} * offsets[tap + 1], 2);
    }
  }
  const auto seen = [special = fit.plan.special](int16_t sample) {
    return sample == static_cast<int16_t>(special.background)
               ? static_cast<int16_t>(special.standIn)
               : sample;
  };
  for (size_t index = 0; index < places.size(); ++index) {
    const int16_t west = seen(plane.sampleAt(places[index] - 1));
    Probe& probe = probes[index];
    for (int16_t& word : probe.differences) {
      word = static_cast<int16_t>(seen(static_cast<int16_t>(word ^ plane.signFlip())) - west);
    }
    probe.activity = activityOf(probe.differences);
  }
  return probes;
}

/// Chooses the activity at which each class starts. Flat areas have the first class. Busy ones are
/// fewer but cost more, so their classes are smaller.
void chooseThresholds(std::span<const Probe> probes, Segment& segment) {
  constexpr size_t kMaxActivities = 256;
  constexpr size_t kMinProbesPerClass = 500;
  constexpr int kPercentiles[kClasses - 1] = {0, 46, 76};
  std::vector<int32_t> activities;
  for (size_t index = 0; index < probes.size(); index += probes.size() / kMaxActivities + 1) {
    if (probes[index].activity > 0) activities.push_back(probes[index].activity);
  }
  std::ranges::sort(activities);
  const bool divisible = probes.size() >= kClasses * kMinProbesPerClass && !activities.empty();
  for (int below = 1; below < kClasses - 1; ++below) {
    segment.thresholds[below] =
        divisible ? activities[activities.size() * kPercentiles[below] / 100] : 0;
  }
}

/// Sums the products of rows of differences, a batch at a time, as 16-bit dot products.
class ProductSums {
 public:
  /// Values are at most this large, so that a batch of their products fits 32 bits.
  static constexpr int kLargest = 4095;

  void add(const Differences& row) {
    for (int tap = 0; tap < kTaps; ++tap) batch_[tap][filled_] = row[tap];
    if (++filled_ == kBatch) flush();
  }

  std::span<const int64_t> finish() {
    for (auto& column : batch_) std::fill(column.begin() + filled_, column.end(), 0);
    flush();
    return sums_;
  }

 private:
  static constexpr int kBatch = 128;

  void flush() {
    for (int first = 0; first < kTaps; ++first) {
      for (int second = 0; second <= first; ++second) {
        int32_t sum = 0;
        for (int row = 0; row < kBatch; ++row) sum += batch_[first][row] * batch_[second][row];
        sums_[first * kTaps + second] += sum;
      }
    }
    filled_ = 0;
  }

  alignas(64) std::array<std::array<int16_t, kBatch>, kTaps> batch_{};
  std::array<int64_t, size_t{kTaps} * kTaps> sums_{};
  int filled_ = 0;
};

/// Returns the weights on a probe's differences that give its residual, negated and in weight
/// units.
Differences residualWeightsOf(const Weights& weights) {
  Differences result;
  std::copy(weights.begin() + 1, weights.end(), result.begin());
  result.back() = -(1 << kWeightBits);
  return result;
}

/// Scales a probe by its weight in the fit. A residual costs bits by its logarithm, not its square,
/// so a probe counts for less where the residual and the activity are large.
Differences weighted(const Probe& probe, const Differences& residualWeights) {
  constexpr float kPrecision = 128;
  uint32_t total = 0;
  int16_t largest = 0;
  for (int tap = 0; tap < kTaps; ++tap) {
    const int16_t difference = probe.differences[tap];
    total += static_cast<uint32_t>(difference * residualWeights[tap]);
    largest = std::max({largest, difference, static_cast<int16_t>(~difference)});
  }
  const float residual =
      std::abs(static_cast<float>(static_cast<int32_t>(total))) / (1 << kWeightBits);
  const auto activity = static_cast<float>(probe.activity);
  const float spread = std::sqrt((residual + activity / 32 + 0.5F) * (activity + 4));
  const float scale =
      std::min(kPrecision / spread, ProductSums::kLargest / static_cast<float>(largest + 1));
  Differences row;
  for (int tap = 0; tap < kTaps; ++tap) {
    row[tap] = static_cast<int16_t>(static_cast<float>(probe.differences[tap]) * scale);
  }
  return row;
}

Weights solve(std::span<const int64_t> products, int taps) {
  constexpr double kRidge = 256;
  constexpr double kOne = 1 << kWeightBits;
  LeastSquares squares(kFeatures, products, kRidge);
  for (int feature = 0; feature < taps - 1; ++feature) squares.include(feature);
  const std::vector<double> fitted = squares.weights(kWeightStep / kOne, INT16_MAX / kWeightStep);
  Weights weights{};
  int32_t west = 1 << kWeightBits;
  for (int tap = 1; tap < kTaps; ++tap) {
    weights[tap] = static_cast<int16_t>(fitted[tap - 1] * kOne);
    west -= weights[tap];
  }
  return std::abs(west) <= INT16_MAX ? weights : Weights{};
}

void refit(std::span<const Probe> probes, int taps, Segment& segment) {
  std::array<Differences, kClasses> residualWeights;
  for (int kind = 0; kind < kClasses; ++kind) {
    residualWeights[kind] = residualWeightsOf(weightsOf(segment, kind));
  }
  std::vector<ProductSums> sums(kClasses);
  for (const Probe& probe : probes) {
    int kind = 0;
    for (const int32_t threshold : segment.thresholds) kind += probe.activity > threshold;
    sums[kind].add(weighted(probe, residualWeights[kind]));
  }
  for (int kind = 0; kind < kClasses; ++kind) {
    setWeights(segment, kind, solve(sums[kind].finish(), taps));
  }
}

}  // namespace

void WeightFit::improve(Segment& segment) const {
  const std::vector<Probe> probes = takeProbes(*this, segment.lag);
  chooseThresholds(probes, segment);
  for (int round = 0; round < rounds; ++round) refit(probes, taps, segment);
}

}  // namespace coldframe::volume
