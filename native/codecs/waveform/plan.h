// A plan says how one channel of one tile is predicted. It is plain data, which a GPU reads too.
// docs/format/waveform.md defines the terms.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/portability.h"

namespace coldframe::waveform {

constexpr int kMaxSteps = 2048;
/// A prediction can look this many steps back in its own channel, and this many channels back.
constexpr int kMaxOrder = 32;
constexpr int kMaxDistance = 64;
constexpr int kMaxTerms = 32;
constexpr int kMaxStages = 6;

constexpr uint32_t kRows = 16;
constexpr uint32_t kTokens = 124;
/// The running mean of residual sizes has this many binary places.
constexpr int kMeanFractionBits = 4;

/// A step codes a token, and raw bits in up to two pieces.
constexpr size_t kPutsPerStep = 3;

/// A term is two taps, in the channel `distance` before this one, at `lag` and `lag + 1` steps ago.
struct Term {
  int16_t distance;
  int16_t lag;
  /// The later tap's weight is in the low half, and the earlier tap's is in the high half.
  int32_t weights;
};

/// A stage is one predictor, which is used from the end of the stage before it up to step `end`.
struct Stage {
  int end;
  /// The running mean starts at 2 to this power.
  int meanExponent;
  /// The weighted sum is divided by 2 to this power, which may be negative.
  int shift;
  int termCount;
  Term terms[kMaxTerms];
};

struct ChannelPlan {
  int32_t firstValue;
  /// Differences lose this many bits to fit the 16-bit history.
  int historyShift;
  /// A constant channel has no stages. All stages but the last are for the first steps, where lanes
  /// have little history.
  int stageCount;
  Stage stages[kMaxStages];
};

/// These channels of a tile, from `first` up to `end`, share one stream.
struct ChannelRange {
  int first;
  int end;
};

/// Holds the differences that predictions draw on. A channel's row for a step holds, in each lane,
/// that step's difference paired with the one before. Channels share `slots` planes in rotation.
struct History {
  int32_t* memory;
  int steps;
  int slots;

  /// Rows of zeros come first, and a row for looking one step ahead comes last.
  CF_HOST_DEVICE static size_t planeSize(int steps) {
    return static_cast<size_t>(kMaxOrder + steps + 1) * kGroupLanes;
  }

  CF_HOST_DEVICE int32_t* row(int channel, int step) const {
    return memory + channel % slots * planeSize(steps) + (kMaxOrder + step) * kGroupLanes;
  }
};

/// Holds what the encoder keeps of each sample between counting the model and writing the stream.
struct Codes {
  /// From the low bits up, each holds the cell, the count of raw bits, and the first 15 of those.
  int32_t* packed;
  /// These are the remaining raw bits. Only steps that have any are written.
  uint16_t* highBits;

  CF_HOST_DEVICE Codes atStep(size_t step) const {
    return {packed + step * kGroupLanes, highBits + step * kGroupLanes};
  }
};

}  // namespace coldframe::waveform
