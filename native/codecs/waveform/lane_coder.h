// This is the waveform codec's arithmetic for each sample, on CPUs and GPUs alike. A plane has a
// row of 32 lanes for each step.
#pragma once

#include "codecs/waveform/plan.h"
#include "entropy/rans.h"
#include "entropy/tokens.h"
#include "simd/lanes.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA::wave {

using namespace waveform;

static_assert(kTokens == tokenCount(32));

constexpr int kCellBits = 11;
constexpr int32_t kCellMask = (1 << kCellBits) - 1;
constexpr int kRawCountBits = 5;
static_assert(kRows * kTokens <= 1 << kCellBits);

CF_LANE_FN Lanes historyOf(Lanes difference, int shift) {
  return clamp(difference >> shift, INT16_MIN, INT16_MAX);
}

/// Appends a channel's differences to the history.
class HistoryWriter {
 public:
  CF_LANE_FN HistoryWriter(History history, int channel, int shift)
      : row_(history.row(channel, -kMaxOrder)), shift_(shift) {
    for (int step = 0; step < kMaxOrder; ++step) append(0);
  }

  CF_LANE_FN void append(Lanes difference) {
    last_ = pair(historyOf(difference, shift_), last_);
    store(row_, last_);
    row_ += kGroupLanes;
  }

  CF_LANE_FN void finish() { append(0); }

 private:
  int32_t* row_;
  int shift_;
  Lanes last_ = 0;
};

CF_LANE_FN void writeHistory(const int32_t* differences, History history, int channel, int shift) {
  HistoryWriter writer(history, channel, shift);
  for (int step = 0; step < history.steps; ++step) {
    writer.append(load(differences + step * kGroupLanes));
  }
  writer.finish();
}

class Predictor {
 public:
  CF_LANE_FN Predictor(const Stage& stage, History history, int channel)
      : termCount_(stage.termCount),
        down_(stage.shift > 0 ? stage.shift : 0),
        up_(down_ - stage.shift) {
    for (int i = 0; i < termCount_; ++i) {
      const Term term = stage.terms[i];
      taps_[i] = {history.row(channel - term.distance, -term.lag), term.weights};
    }
  }

  CF_LANE_FN Lanes at(int step) const {
    const size_t offset = static_cast<size_t>(step) * kGroupLanes;
    PairSums sums((1 << down_) >> 1);
    for (int i = 0; i < termCount_; ++i) sums.add(load(taps_[i].rows + offset), taps_[i].weights);
    return sums.total() >> down_ << up_;
  }

 private:
  struct Taps {
    const int32_t* rows;
    int32_t weights;
  };

  int termCount_;
  int down_;
  int up_;
  Taps taps_[kMaxTerms];
};

/// Tracks the running mean of a lane's zigzagged residuals, which picks the model row in steps of
/// half an octave. A mean past the last row is scaled back to it by leaving more low bits raw,
/// which keeps the model small.
class ResidualScale {
 public:
  struct Context {
    Lanes row;
    Lanes rawBits;
  };

  CF_LANE_FN explicit ResidualScale(int exponent) : mean_(1 << exponent) {}

  CF_LANE_FN Context context() const {
    constexpr int kFloor = 4;
    const Lanes size = mean_ + kFloor;
    const Lanes belowTopTwo = bitLength(size) - 2;
    const Lanes level = (belowTopTwo << 1) + (size >> belowTopTwo) - kFloor;
    const Lanes rawBits = max(level - (kRows - 2), 0) >> 1;
    return {level - (rawBits << 1), rawBits};
  }

  CF_LANE_FN void learn(Lanes value) {
    constexpr int kRateBits = 3;
    constexpr int32_t kLargest = (1 << (30 - kMeanFractionBits)) - 1;
    const Lanes size = select(value < 0, kLargest, min(value, kLargest));
    mean_ += ((size << kMeanFractionBits) - mean_) >> kRateBits;
  }

 private:
  Lanes mean_;
};

/// Writes one step's codes, and returns their cells.
CF_LANE_FN Lanes tokeniseStep(Lanes residual, ResidualScale& scale, Codes target) {
  const Lanes value = zigzag(residual);
  const ResidualScale::Context context = scale.context();
  scale.learn(value);

  const Lanes scaled = shiftRightUnsigned(value, context.rawBits);
  const Lanes tokenRawBits = rawBitsOfValue(scaled);
  const Lanes cell = context.row * kTokens + tokenOf(scaled, tokenRawBits);
  const Lanes rawCount = context.rawBits + tokenRawBits;
  const Lanes raw = value & ~(Lanes(-1) << rawCount);
  store(target.packed, cell | rawCount << kCellBits | raw << (kCellBits + kRawCountBits));
  if (any(rawCount > kMaxRawBits)) store(target.highBits, raw >> kMaxRawBits);
  return cell;
}

/// Turns a channel's differences into codes, and calls `afterStep(step)` as it goes.
template <class AfterStep>
CF_LANE_FN void tokeniseChannel(const ChannelPlan& plan, History history, int channel,
                                const int32_t* differences, Codes codes,
                                const AfterStep& afterStep) {
  int step = 0;
  for (int index = 0; index < plan.stageCount; ++index) {
    const Stage& stage = plan.stages[index];
    const Predictor predictor(stage, history, channel);
    ResidualScale scale(stage.meanExponent);
    for (const int end = stage.end; step < end; ++step) {
      const Lanes residual = load(differences + step * kGroupLanes) - predictor.at(step);
      tokeniseStep(residual, scale, codes.atStep(step));
      afterStep(step);
    }
  }
}

CF_LANE_FN Lanes rawCountOf(Lanes packed) {
  return packed >> kCellBits & ((1 << kRawCountBits) - 1);
}

/// Codes one step's raw bits. It calls `highBits` only if the step has any.
template <class HighBits>
CF_LANE_FN void putRawBits(GroupEncoder& encoder, Lanes packed, const HighBits& highBits) {
  Lanes rawCount = rawCountOf(packed);
  if (any(rawCount > kMaxRawBits)) {
    encoder.putBits(highBits(), max(rawCount - kMaxRawBits, 0));
    rawCount = min(rawCount, kMaxRawBits);
  }
  encoder.putBits(packed >> (kCellBits + kRawCountBits) & ((1 << kMaxRawBits) - 1), rawCount);
}

/// Writes a stream so that it ends at `end`, and returns its start.
CF_LANE_FN uint16_t* encodeCodes(Codes codes, size_t steps, const uint32_t* ranges, uint16_t* end) {
  GroupEncoder encoder(end);
  for (size_t step = steps; step-- > 0;) {
    const Codes source = codes.atStep(step);
    putRawBits(encoder, load(source.packed), [&] { return load(source.highBits); });
    encoder.putRanges(gatherAt(ranges, source.packed, kCellMask));
  }
  return encoder.finish();
}

CF_LANE_FN Lanes getRawBits(GroupDecoder& decoder, Lanes count) {
  if (!any(count > kMaxRawBits)) return decoder.getBits(count);
  const Lanes low = decoder.getBits(min(count, kMaxRawBits));
  return low | decoder.getBits(max(count - kMaxRawBits, 0)) << kMaxRawBits;
}

CF_LANE_FN Lanes decodeResidual(GroupDecoder& decoder, const uint32_t* table,
                                ResidualScale& scale) {
  const ResidualScale::Context context = scale.context();
  const Lanes token = decoder.get(table, context.row);
  const Lanes tokenRawBits = rawBitsOfToken(token);
  const Lanes rawCount = min(context.rawBits + tokenRawBits, 2 * kMaxRawBits);
  const Lanes value =
      leadingBitsOf(token, tokenRawBits) << rawCount | getRawBits(decoder, rawCount);
  scale.learn(value);
  return unzigzag(value);
}

/// Fills `sums` with each lane's running sum of differences.
CF_LANE_FN void decodeChannel(const ChannelPlan& plan, History history, int channel,
                              const uint32_t* table, GroupDecoder& decoder, int32_t* sums) {
  HistoryWriter writer(history, channel, plan.historyShift);
  Lanes total = 0;
  int step = 0;
  for (int index = 0; index < plan.stageCount; ++index) {
    const Stage& stage = plan.stages[index];
    const Predictor predictor(stage, history, channel);
    ResidualScale scale(stage.meanExponent);
    for (const int end = stage.end; step < end; ++step) {
      const Lanes residual = decodeResidual(decoder, table, scale);
      const Lanes difference = residual + predictor.at(step);
      writer.append(difference);
      total += difference;
      store(sums + step * kGroupLanes, total);
    }
  }
  // A constant channel has no stages.
  for (; step < history.steps; ++step) {
    writer.append(0);
    store(sums + step * kGroupLanes, 0);
  }
  writer.finish();
}

}  // namespace coldframe::CF_ISA::wave
CF_END_ISA
