#include <algorithm>
#include <cmath>

#include "codecs/waveform/kernels.h"
#include "codecs/waveform/lane_coder.h"
#include "common/scratch.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {
namespace {

using namespace waveform;

/// A training sample is multiplied by its scale, which has this many binary places.
constexpr int kScaleBits = 8;
constexpr int kMaxSamples = kMaxTrainingSteps * kGroupLanes;
/// A feature's scaled samples are stored two steps to a row. The spare row keeps features off each
/// other's cache sets.
constexpr size_t kFeatureSize = kMaxSamples / 2 + kGroupLanes;
/// Products are summed in registers, for a square of this many features by as many.
constexpr int kBlock = part::kLanes == 16 ? 4 : 3;

CF_LANE_FN Lanes residualAt(const Training& training, const wave::Predictor& predictor, int step) {
  return load(training.differences + step * kGroupLanes) - predictor.at(step);
}

CF_LANE_FN const int32_t* rowsOf(const Training& training, Term term) {
  return training.history.row(training.channel - term.distance, -term.lag);
}

/// Sums the pilot predictor's error over the few steps up to each sample. A floor keeps a flat part
/// of the signal from outweighing all else.
void measureErrors(const Training& training, const Stage& pilot, int32_t* errors) {
  constexpr int kRecentSteps = 4;
  constexpr int kLargest = 1 << 20;
  const wave::Predictor predictor(pilot, training.history, training.channel);
  const int count = static_cast<int>(training.steps.size());
  Lanes lengths = 0;
  for (int i = 0; i < count; ++i) {
    Lanes error = 0;
    for (int back = 0; back < kRecentSteps; ++back) {
      const Lanes residual = residualAt(training, predictor, std::max(training.steps[i] - back, 0));
      error += abs(clamp(residual >> training.historyShift, -kLargest, kLargest));
    }
    store(errors + i * kGroupLanes, error);
    lengths += bitLength(error);
  }
  const int32_t floor = 1 + (1 << sum(lengths) / (count * kGroupLanes)) / 8;
  for (int i = 0; i < count * kGroupLanes; ++i) errors[i] += floor;
}

/// Chooses each sample's scale, in inverse proportion to its error. The scales are as large as they
/// can be without overflowing any lane's sum of products.
void chooseScales(const Training& training, std::span<const Term> terms, const int32_t* errors,
                  int32_t* scales) {
  const int count = static_cast<int>(training.steps.size());
  // For each sample, this is half of the largest summed square of any term's two taps.
  alignas(64) int32_t peaks[kMaxSamples];
  std::fill_n(peaks, count * kGroupLanes, 0);
  for (const Term term : terms) {
    const int32_t* rows = rowsOf(training, term);
    for (int i = 0; i < count; ++i) {
      const Lanes taps = load(rows + training.steps[i] * kGroupLanes);
      int32_t* peak = peaks + i * kGroupLanes;
      store(peak, max(load(peak), shiftRightUnsigned(dotPairs(taps, taps), 1)));
    }
  }
  float energies[kGroupLanes] = {};
  int32_t leastError = INT32_MAX;
  for (int row = 0; row < count * kGroupLanes; row += kGroupLanes) {
    for (int lane = 0; lane < kGroupLanes; ++lane) {
      const auto error = static_cast<float>(errors[row + lane]);
      energies[lane] += static_cast<float>(peaks[row + lane] + 1) / (error * error);
    }
  }
  for (int i = 0; i < count * kGroupLanes; ++i) leastError = std::min(leastError, errors[i]);
  constexpr float kMaxEnergy = 0x1.fp28F;
  const float safe =
      std::sqrt(kMaxEnergy / *std::ranges::max_element(energies)) * (1 << kScaleBits);
  const float gain = std::min(safe, static_cast<float>(leastError) * (INT16_MAX - 1));
  for (int i = 0; i < count * kGroupLanes; ++i) {
    scales[i] = static_cast<int32_t>(gain / static_cast<float>(errors[i]));
  }
}

/// Scales a term's later tap, or with `half` = 16 its earlier one.
CF_LANE_FN void scaleFeature(const Training& training, Term term, int half, const int32_t* scales,
                             int32_t* feature) {
  const int32_t* rows = rowsOf(training, term);
  const std::span<const int> steps = training.steps;
  for (size_t i = 0; i < steps.size(); i += 2) {
    Lanes scaled[2];
    CF_UNROLL for (size_t which = 0; which < 2; ++which) {
      const Lanes scale = load(scales + (i + which) * kGroupLanes) << half;
      const Lanes taps = load(rows + steps[i + which] * kGroupLanes);
      scaled[which] = (dotPairs(taps, scale) + (1 << (kScaleBits - 1))) >> kScaleBits;
    }
    store(feature + i / 2 * kGroupLanes, pair(scaled[0], scaled[1]));
  }
}

using BlockSums = int32_t[kBlock * kBlock][kGroupLanes];

void multiplyBlock(const int32_t* first, const int32_t* second, size_t length, BlockSums& sums) {
  for (int lane = 0; lane < kGroupLanes; lane += part::kLanes) {
    part::PairSums totals[kBlock * kBlock] = {};
    for (size_t at = lane; at < length; at += kGroupLanes) {
      CF_UNROLL for (int i = 0; i < kBlock * kBlock; ++i) {
        totals[i].add(part::load(first + i / kBlock * kFeatureSize + at),
                      part::load(second + i % kBlock * kFeatureSize + at));
      }
    }
    CF_UNROLL for (int i = 0; i < kBlock * kBlock; ++i)
        part::store(sums[i] + lane, totals[i].total());
  }
}

void multiplyFeatures(const int32_t* features, int count, size_t length, int64_t* products) {
  for (int top = 0; top < count; top += kBlock) {
    for (int left = 0; left <= top; left += kBlock) {
      alignas(64) BlockSums sums;
      multiplyBlock(features + top * kFeatureSize, features + left * kFeatureSize, length, sums);
      for (int row = top; row < std::min(top + kBlock, count); ++row) {
        for (int column = left; column < std::min(left + kBlock, row + 1); ++column) {
          int64_t total = 0;
          for (const int32_t sum : sums[(row - top) * kBlock + column - left]) total += sum;
          products[row * count + column] = total;
        }
      }
    }
  }
}

void sumProducts(const Training& training, const Stage& pilot, std::span<const Term> terms,
                 int64_t* products) {
  // The target is the later tap of one more term.
  Term withTarget[kMaxTerms + 1] = {};
  std::ranges::copy(terms, withTarget);
  alignas(64) int32_t errors[kMaxSamples];
  alignas(64) int32_t scales[kMaxSamples];
  measureErrors(training, pilot, errors);
  chooseScales(training, {withTarget, terms.size() + 1}, errors, scales);

  thread_local Scratch<int32_t> buffer;
  int32_t* features = buffer.take((2 * kMaxTerms + kBlock) * kFeatureSize);
  for (size_t i = 0; i <= terms.size(); ++i) {
    scaleFeature(training, withTarget[i], 0, scales, features + 2 * i * kFeatureSize);
    scaleFeature(training, withTarget[i], 16, scales, features + (2 * i + 1) * kFeatureSize);
  }
  const size_t length = training.steps.size() / 2 * kGroupLanes;
  multiplyFeatures(features, static_cast<int>(2 * terms.size() + 1), length, products);
}

void measure(const Training& training, const Stage& stage, int begin, int end, int* bits) {
  const wave::Predictor predictor(stage, training.history, training.channel);
  for (int step = begin; step < end; ++step) {
    bits[step - begin] = sum(bitLength(zigzag(residualAt(training, predictor, step))));
  }
}

void computeSignature(const Training& training, Signature& signature) {
  constexpr int kSamples = kSignatureSteps * kGroupLanes;
  // A typical size becomes about 2^7. Clipping at 2^10 keeps a correlation within 31 bits.
  constexpr int kTypicalLength = 7;
  constexpr int32_t kClip = 1 << 10;
  constexpr int kHeadroom = 12;
  Lanes secondDifferences[kSignatureSteps];
  Lanes lengths = 0;
  for (int i = 0; i < kSignatureSteps; ++i) {
    const Lanes taps = load(training.history.row(training.channel, training.steps[i]));
    secondDifferences[i] = dotPairs(taps, pair(1, -1));
    lengths += bitLength(abs(secondDifferences[i]));
  }
  const int shift = kHeadroom + sum(lengths) / kSamples - kTypicalLength;
  for (Lanes& difference : secondDifferences)
    difference = clamp(difference << kHeadroom >> shift, -kClip, kClip);
  for (int i = 0; i < kSignatureSteps / 2; ++i) {
    store(signature.pairs + i * kGroupLanes,
          pair(secondDifferences[2 * i], secondDifferences[2 * i + 1]));
  }
}

int32_t correlate(const Signature& first, const Signature& second) {
  PairSums sums(0);
  for (size_t at = 0; at < std::size(first.pairs); at += kGroupLanes) {
    sums.add(load(first.pairs + at), load(second.pairs + at));
  }
  return sum(sums.total());
}

}  // namespace

const FittingKernels waveformFitting = {sumProducts, measure, computeSignature, correlate};

}  // namespace coldframe::CF_ISA
CF_END_ISA
