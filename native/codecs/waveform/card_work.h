// Describes a block's work for a card, as plain data that the host stages and the kernels read.
// Only channels that have stages are listed, unless a comment says otherwise.
#pragma once

#include <cstdint>

#include "codecs/waveform/plan.h"

namespace coldframe::waveform {

/// A warp predicts this many steps at once, so that it can load all their taps together.
constexpr int kChunkSteps = 8;

/// On a card, the history has one 16-bit value for each lane and step of every channel. This many
/// rows of zeros lie before and after each channel, as a chunk may start before the first step.
constexpr int kHistoryGap = kMaxOrder + kChunkSteps;

/// Is a term whose taps are all known before a chunk is decoded.
struct alignas(8) FarTerm {
  /// This leads from a sample's place in the history to that of its later tap.
  int32_t offset;
  int32_t weights;
};

struct alignas(16) CardStage {
  /// These weigh the channel's own last differences, the latest first.
  int32_t nearWeights[kChunkSteps];
  int begin;
  int end;
  int meanExponent;
  int shift;
  int firstTerm;
  int endTerm;
};

/// Stands for a row of an array in which a channel has none.
constexpr int kNoRow = -1;

struct CardChannel {
  int steps;
  int historyShift;
  int firstStage;
  int endStage;
  /// These are the rows of its first step in the history, and among the codes or the residuals.
  int historyRow;
  int row;
  /// For encoding, this is its first row among the differences that the history cannot hold.
  int wideRow = kNoRow;
  /// For decoding, it takes its first step when its team has taken this many.
  int delay = 0;
};

/// Names the rows of codes that go into one stream.
struct CodedRun {
  int firstRow;
  int rows;
};

struct CardStream {
  ChannelRange channels;
  uint32_t firstByte;
  uint32_t bytes;
};

/// A warp copies this much of its stream to shared memory at a time, even past the stream's end.
constexpr uint32_t kStreamWindowBytes = 2048;

constexpr int kTeamWarps = 32;

/// A team is the warps of one block of threads, which take some whole tiles' channels in rotation.
/// In each round every warp predicts a chunk, and then waits for the others.
struct Team {
  ChannelRange channels;
  int rounds;
};

/// Says how a channel, which may be constant, becomes samples.
struct ChannelOutput {
  int row;
  int steps;
  uint32_t samples;
  int32_t firstValue;
  /// These give the channel's place in the records, as in `Tile`.
  uint32_t offset;
  uint32_t samplesPerRecord;
  uint32_t firstSample;
  /// These are its gap map. It has ranks if `rankCount` is not 0.
  uint32_t step = 1;
  uint32_t origin = 0;
  uint32_t firstRank = 0;
  uint32_t rankCount = 0;
};

struct RecordFormat {
  uint32_t samplesPerRecord;
  int sampleBytes;
  bool bigEndian;
};

}  // namespace coldframe::waveform
