// Reads and writes a channel's plan.
#pragma once

#include "codecs/waveform/plan.h"
#include "samples/side_stream.h"

namespace coldframe::waveform {

constexpr int kMaxHistoryShift = 16;
constexpr int kMaxWeightShift = 15;
constexpr int kMaxMeanExponent = 30;

constexpr int32_t packWeights(int64_t later, int64_t earlier) {
  return static_cast<int32_t>(static_cast<uint16_t>(later) | static_cast<uint32_t>(earlier) << 16);
}

/// Every stage but the last ends here, if the lanes are that long.
constexpr int endOfOpeningStage(int index) { return 2 << index; }

void writePlan(const ChannelPlan& plan, SideWriter& side);
size_t bitsOfStage(const Stage& stage);

/// `channel` is the channel's place in its tile, which has `steps` steps.
void readPlan(SideReader& side, int channel, int steps, ChannelPlan& plan);

}  // namespace coldframe::waveform
