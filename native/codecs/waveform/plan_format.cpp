#include "codecs/waveform/plan_format.h"

#include <span>

namespace coldframe::waveform {
namespace {

constexpr int kStageCountBits = 3;
constexpr int kExponentBits = 5;
constexpr int kShiftBits = 4;
constexpr int kOwnLagBits = 4;
constexpr int kDistanceBits = 6;
constexpr int kOtherLagBits = 2;
static_assert(kMaxOrder == 2 << kOwnLagBits && kMaxDistance == 1 << kDistanceBits);

uint64_t codeOfWeight(Term term, int half) {
  return zigzag64(static_cast<int16_t>(term.weights >> half));
}

/// Returns the weights' mean bit length, less one.
int lowBitsFor(std::span<const Term> terms) {
  size_t lengths = 0;
  for (const Term term : terms) {
    lengths += std::bit_width(codeOfWeight(term, 0)) + std::bit_width(codeOfWeight(term, 16));
  }
  return std::max(static_cast<int>(lengths / (2 * terms.size())) - 1, 0);
}

void writeStage(const Stage& stage, int historyShift, SideWriter& side) {
  side.put(stage.meanExponent, kExponentBits);
  side.putNumber(stage.termCount);
  if (stage.termCount == 0) return;
  const std::span<const Term> terms(stage.terms, stage.termCount);
  const int lowBits = lowBitsFor(terms);
  side.put(stage.shift + historyShift, kShiftBits);
  side.put(lowBits, kShiftBits);
  for (const Term term : terms) {
    side.putFlag(term.distance != 0);
    if (term.distance == 0) {
      side.put(term.lag / 2, kOwnLagBits);
    } else {
      side.put(term.distance - 1, kDistanceBits);
      side.put(term.lag + 1, kOtherLagBits);
    }
    for (const int half : {0, 16}) side.putScaled(codeOfWeight(term, half), lowBits);
  }
}

Term readTerm(SideReader& side, int channel, int lowBits) {
  Term term{};
  if (side.getFlag()) {
    term.distance = static_cast<int16_t>(side.get(kDistanceBits) + 1);
    term.lag = static_cast<int16_t>(side.get(kOtherLagBits) - 1);
    requireWellFormed(term.distance <= channel, "a term names a channel before the first");
  } else {
    term.lag = static_cast<int16_t>(2 * side.get(kOwnLagBits) + 1);
  }
  const uint64_t later = side.getScaled(lowBits);
  const uint64_t earlier = side.getScaled(lowBits);
  requireWellFormed(std::max(later, earlier) <= UINT16_MAX, "a weight is too large");
  term.weights = packWeights(unzigzag64(later), unzigzag64(earlier));
  return term;
}

void readStage(SideReader& side, int channel, int historyShift, Stage& stage) {
  stage.meanExponent = static_cast<int>(side.get(kExponentBits));
  requireWellFormed(stage.meanExponent <= kMaxMeanExponent, "a stage's mean is too large");
  stage.termCount = static_cast<int>(side.getAtMost(kMaxTerms, "a stage has too many terms"));
  stage.shift = 0;
  if (stage.termCount == 0) return;
  stage.shift = static_cast<int>(side.get(kShiftBits)) - historyShift;
  const auto lowBits = static_cast<int>(side.get(kShiftBits));
  for (int i = 0; i < stage.termCount; ++i) stage.terms[i] = readTerm(side, channel, lowBits);
}

}  // namespace

void writePlan(const ChannelPlan& plan, SideWriter& side) {
  side.putSigned(plan.firstValue);
  side.putNumber(plan.historyShift);
  side.put(plan.stageCount, kStageCountBits);
  for (int i = 0; i < plan.stageCount; ++i) writeStage(plan.stages[i], plan.historyShift, side);
}

size_t bitsOfStage(const Stage& stage) {
  SideWriter side;
  writeStage(stage, 0, side);
  return side.bitCount();
}

void readPlan(SideReader& side, int channel, int steps, ChannelPlan& plan) {
  plan.firstValue = static_cast<int32_t>(side.getSigned());
  plan.historyShift = static_cast<int>(side.getAtMost(kMaxHistoryShift, "a shift is too large"));
  plan.stageCount = static_cast<int>(side.get(kStageCountBits));
  requireWellFormed(plan.stageCount <= kMaxStages, "a channel has too many stages");
  for (int i = 0; i < plan.stageCount; ++i) {
    readStage(side, channel, plan.historyShift, plan.stages[i]);
    plan.stages[i].end = i + 1 < plan.stageCount ? std::min(endOfOpeningStage(i), steps) : steps;
  }
}

}  // namespace coldframe::waveform
