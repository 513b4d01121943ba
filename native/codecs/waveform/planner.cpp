#include "codecs/waveform/planner.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "codecs/waveform/plan_format.h"
#include "common/least_squares.h"

namespace coldframe::waveform {
namespace {

/// This is about what rounding the scaled training samples adds to a feature's summed square.
constexpr double kRidge = 1;
/// Shorter lanes are not worth a fit.
constexpr int kMinStepsToFit = 4;
constexpr int kStepsForFullOrder = 512;
/// This many related channels offer four taps around the present step, and the others two.
constexpr size_t kCloseChannels = 2;
/// A small first fit, the pilot, tells the main fit which samples are noisy.
constexpr int kPilotOrder = 8;
constexpr int kPilotSteps = 8;

/// Returns the least shift that fits all but a few differences into 16 bits.
int chooseHistoryShift(const int32_t* differences, int steps, uint32_t usedBits) {
  constexpr int kHistoryBits = 16;
  constexpr int kProbes = 2048;
  constexpr int kProbesPerOutlier = 512;
  if (std::bit_width(usedBits) <= kHistoryBits) return 0;
  const int samples = steps * kGroupLanes;
  const int stride = samples / kProbes | 1;
  std::array<int, kHistoryBits + kMaxHistoryShift + 1> byLength{};
  for (int i = 0; i < samples; i += stride) ++byLength[std::bit_width(zigzag64(differences[i]))];
  int shift = kMaxHistoryShift;
  for (int spare = samples / stride / kProbesPerOutlier; shift > 0; --shift) {
    spare -= byLength[kHistoryBits + shift];
    if (spare < 0) break;
  }
  return shift;
}

/// Returns `count` steps spread evenly from `first` up to `end`.
std::vector<int> spreadSteps(int first, int end, int count) {
  std::vector<int> steps(count);
  for (int i = 0; i < count; ++i) steps[i] = first + (2 * i + 1) * (end - first) / (2 * count);
  return steps;
}

std::vector<Term> ownTerms(int order) {
  std::vector<Term> terms;
  for (int lag = 1; lag < order; lag += 2) terms.push_back({0, static_cast<int16_t>(lag), 0});
  return terms;
}

void addRelatedTerms(std::span<const int> distances, std::vector<Term>& terms) {
  for (size_t i = 0; i < distances.size(); ++i) {
    const auto distance = static_cast<int16_t>(distances[i]);
    if (i < kCloseChannels) terms.push_back({distance, -1, 0});
    terms.push_back({distance, static_cast<int16_t>(i < kCloseChannels ? 1 : 0), 0});
  }
}

/// This is a least-squares problem whose features are the taps of some candidate terms.
class TermFit {
 public:
  TermFit(const Training& training, const Stage& pilot, std::vector<Term> terms)
      : terms_(std::move(terms)),
        historyShift_(training.historyShift),
        trainingSamples_(static_cast<double>(training.steps.size()) * kGroupLanes),
        products_((2 * terms_.size() + 1) * (2 * terms_.size() + 1)) {
    waveformFitting().sumProducts(training, pilot, terms_, products_.data());
  }

  LeastSquares start() const { return {static_cast<int>(2 * terms_.size()), products_, kRidge}; }

  static void include(LeastSquares& fit, int term) {
    fit.include(2 * term);
    fit.include(2 * term + 1);
  }

  /// Adds terms greedily, and keeps as many as make `samples` samples cheapest.
  Stage bestStage(double samples) const {
    constexpr double kBitsPerTerm = 24;
    // A term takes time too, so it must save a little on every sample.
    constexpr double kMinBitsSavedPerSample = 0.005;
    // Two useless taps seem to gain this much on the training samples, and lose it on the others.
    constexpr double kChanceBits = 3;
    const double chanceBitsPerSample = kChanceBits / trainingSamples_;
    constexpr int kMaxTermsWithoutGain = 3;
    const double termCost = kBitsPerTerm / samples + kMinBitsSavedPerSample + chanceBitsPerSample;

    LeastSquares fit = start();
    std::vector<int> unused(terms_.size());
    std::iota(unused.begin(), unused.end(), 0);
    int bestCount = 0;
    double bestCost = portableLog2(fit.error()) / 2;
    for (int count = 1; !unused.empty() && count <= bestCount + kMaxTermsWithoutGain; ++count) {
      const auto next =
          std::ranges::max_element(unused, {}, [&](int term) { return fit.gainOfPair(2 * term); });
      include(fit, *next);
      unused.erase(next);
      const double cost = portableLog2(fit.error()) / 2 + count * termCost;
      if (cost >= bestCost) continue;
      bestCost = cost;
      bestCount = count;
    }
    fit.keepFirst(2 * bestCount);
    return stageOf(fit, samples);
  }

  /// Makes a stage from a fit, with the weights' precision chosen to be cheapest over `samples`
  /// samples.
  Stage stageOf(const LeastSquares& fit, double samples) const {
    double largest = 0;
    int used = 0;
    for (const double weight : fit.weights()) {
      largest = std::max(largest, std::abs(weight));
      used += weight != 0;
    }
    Stage stage{};
    if (used == 0) return stage;
    // Here one more bit for each weight costs what the smaller rounding error saves.
    const double bestShift = portableLog2(samples * fit.roundingError() / used / fit.error()) / 2;
    const double largestShift = portableLog2(INT16_MAX / largest) - 0.25;
    const double wanted = std::min(bestShift + 0.5, largestShift);
    const int shift = wanted > 0 ? static_cast<int>(std::min<double>(wanted, kMaxWeightShift)) : 0;
    const double scale = 1 << shift;
    const std::vector<double> weights = fit.weights(1 / scale);

    stage.shift = shift - historyShift_;
    // The latest own taps come last, since a decoder gets them last.
    for (size_t i = terms_.size(); i-- > 0;) {
      Term term = terms_[i];
      term.weights = packWeights(static_cast<int64_t>(weights[2 * i] * scale),
                                 static_cast<int64_t>(weights[2 * i + 1] * scale));
      if (term.weights != 0) stage.terms[stage.termCount++] = term;
    }
    return stage;
  }

 private:
  std::vector<Term> terms_;
  int historyShift_;
  double trainingSamples_;
  std::vector<int64_t> products_;
};

int bitsOfSteps(const Training& training, const Stage& stage, int begin, int end) {
  std::array<int, kMaxOrder> bits{};
  waveformFitting().measure(training, stage, begin, end, bits.data());
  return std::accumulate(bits.begin(), bits.end(), 0);
}

/// A long predictor can be far off until it has a full history. Where it is, lanes start on short
/// predictors of doubling order.
void addOpeningStages(const Training& training, const TermFit& terms, int order, const Stage& main,
                      ChannelPlan& plan) {
  constexpr int kMinExcessBits = 200;
  const int mainBits = bitsOfSteps(training, main, 0, order);
  if (mainBits < bitsOfSteps(training, main, order, 2 * order) + kMinExcessBits) return;

  LeastSquares fit = terms.start();
  int saved = 0;
  int mostSaved = 0;
  for (int index = 0, begin = 0, included = 0; begin < order; ++index) {
    const int end = endOfOpeningStage(index);
    while (included < begin / 2) TermFit::include(fit, included++);
    Stage& stage = plan.stages[index] = terms.stageOf(fit, (end - begin) * kGroupLanes);
    stage.end = end;
    saved += bitsOfSteps(training, main, begin, end) - bitsOfSteps(training, stage, begin, end) -
             static_cast<int>(bitsOfStage(stage));
    if (saved > mostSaved) plan.stageCount = index + 1;
    mostSaved = std::max(mostSaved, saved);
    begin = end;
  }
}

/// Predicts that the last difference repeats.
Stage straightLine(int historyShift) {
  return {0, 0, -historyShift, 1, {{0, 1, packWeights(1, 0)}}};
}

Stage fitStages(Training training, std::span<const int> related, ChannelPlan& plan) {
  const int steps = training.history.steps;
  const double samples = steps * kGroupLanes;
  const int longest = steps >= kStepsForFullOrder ? kMaxOrder : kMaxOrder / 2;
  const int order = std::min<int>(longest, std::bit_floor(static_cast<unsigned>(steps)) / 2);
  const auto trainingSteps = [&](int count) {
    return spreadSteps(order, steps, std::min(count, (steps - order) / 2 * 2));
  };

  const std::vector<int> pilotSteps = trainingSteps(kPilotSteps);
  training.steps = pilotSteps;
  std::vector<Term> pilotCandidates = ownTerms(std::min(order, kPilotOrder));
  for (const int distance : related.first(std::min(related.size(), kCloseChannels))) {
    pilotCandidates.push_back({static_cast<int16_t>(distance), 0, 0});
  }
  const TermFit pilotTerms(training, straightLine(training.historyShift), pilotCandidates);
  LeastSquares pilot = pilotTerms.start();
  pilot.includeAll();

  const std::vector<int> mainSteps = trainingSteps(kMaxTrainingSteps);
  training.steps = mainSteps;
  std::vector<Term> candidates = ownTerms(order);
  addRelatedTerms(related, candidates);
  const TermFit terms(training, pilotTerms.stageOf(pilot, samples), candidates);
  const Stage main = terms.bestStage(samples);
  addOpeningStages(training, terms, order, main, plan);
  return main;
}

/// Starts each stage's running mean near the size of its first residuals.
void setMeans(const Training& training, ChannelPlan& plan) {
  constexpr int kProbeSteps = 4;
  int begin = 0;
  for (Stage& stage : std::span(plan.stages, plan.stageCount)) {
    const int count = std::min(stage.end - begin, kProbeSteps);
    const int bits = bitsOfSteps(training, stage, begin, begin + count);
    const int samples = count * kGroupLanes;
    const int length = (bits + samples / 2) / samples;
    stage.meanExponent = std::min(length + kMeanFractionBits, kMaxMeanExponent);
    begin = stage.end;
  }
}

}  // namespace

void Planner::plan(const int32_t* differences, uint32_t usedBits, History history, int channel,
                   ChannelPlan& plan) {
  plan.historyShift = chooseHistoryShift(differences, history.steps, usedBits);
  plan.stageCount = 0;
  waveformCoding().writeHistory(differences, history, channel, plan.historyShift);
  const std::vector<int> signatureSteps = spreadSteps(0, history.steps, kSignatureSteps);
  const Training training{history, channel, plan.historyShift, differences, signatureSteps};
  const bool worthFitting = history.steps >= kMinStepsToFit;
  const std::vector<int> related = worthFitting ? related_.add(training) : std::vector<int>{};
  if (usedBits == 0) return;

  Stage main = worthFitting ? fitStages(training, related, plan) : Stage{};
  main.end = history.steps;
  plan.stages[plan.stageCount++] = main;
  setMeans(training, plan);
}

}  // namespace coldframe::waveform
