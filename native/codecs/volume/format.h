// Defines the volume codec's constants and plain structures, for the CPU and the GPU alike.
// docs/format/volume.md defines the format.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/portability.h"
#include "entropy/rans_format.h"

namespace coldframe::volume {

/// A tap is a neighbour of the sample being coded, in this slice or in the reference slice before
/// it.
struct Tap {
  int x;
  int y;
  bool inReference;
};

constexpr size_t kMaxBlockBytes = size_t{8} << 20;

/// A plane's words have this many bits.
constexpr int kWordWidth = 16;

/// This is the version that is written. Version 1 is the same but for having one stream to a plane.
constexpr int kVersion = 2;

constexpr int kOwnTaps = 15;
constexpr int kTaps = 20;
constexpr int kTapPairs = kTaps / 2;

/// Tap 0 is the sample to the west. Its weight is whatever makes the weights sum to one.
CF_HOST_DEVICE constexpr Tap tapAt(int index) {
  constexpr Tap kAll[kTaps] = {{-1, 0, false},  {-2, 0, false},  {0, -1, false},  {-1, -1, false},
                               {1, -1, false},  {0, -2, false},  {-2, -1, false}, {2, -1, false},
                               {-1, -2, false}, {1, -2, false},  {-2, -2, false}, {-3, 0, false},
                               {0, -3, false},  {-3, -1, false}, {-1, -3, false}, {0, 0, true},
                               {-1, 0, true},   {0, -1, true},   {1, 0, true},    {0, 1, true}};
  return kAll[index];
}

/// The taps reach this far from the sample.
constexpr int kReachLeft = 3;
constexpr int kReachRight = 2;
constexpr int kReachUp = 3;

constexpr int kWeightBits = 12;
/// Local activity picks one of these sets of weights.
constexpr int kClasses = 4;

/// The reference is at least this many rows up, since the row below it must be complete.
constexpr int kMinLag = 2;

/// A segment is a range of rows that share their weights.
struct Segment {
  int32_t endTurn;
  /// A sample's reference lies this many rows above it.
  int32_t lag;
  /// A sample's class is the number of these that its activity exceeds.
  int32_t thresholds[kClasses - 1];
  /// For each pair of taps and each class, this has the first tap's weight in its low half and the
  /// second's in its high half.
  int32_t weightPairs[kTapPairs][kClasses];
};

/// Holds the sample values that have a special meaning in one plane.
struct SpecialValues {
  /// This is XORed into a stored word to make it a signed sample.
  int32_t signFlip;
  /// This is the sample that lies above the first row.
  int32_t border;
  bool hasBackground;
  /// This is a sample so common that it has a symbol of its own.
  int32_t background;
  /// A background sample counts as this value when it is a neighbour.
  int32_t standIn;
};

constexpr int32_t kMaxColumns = 1 << 19;

/// Each lane codes a vertical strip of a stream's image, one row behind the lane to its left. So
/// its neighbours on both sides are ready in time, and prediction crosses the edges of strips. In
/// one turn, every lane codes one row of its strip, in `stripColumns` steps.
struct Geometry {
  int32_t samples;
  int32_t columns;
  int32_t stripColumns;
  int32_t turns;

  static CF_HOST_DEVICE Geometry of(int32_t samples, int32_t columns) {
    const int32_t share = divideRoundingUp(columns, kGroupLanes);
    const int32_t stripColumns = share > kReachRight ? share : kReachRight + 1;
    Geometry geometry{samples, columns, stripColumns, 0};
    geometry.turns = divideRoundingUp(samples, columns) + geometry.lanes() - 1;
    return geometry;
  }

  CF_HOST_DEVICE int32_t lanes() const { return divideRoundingUp(columns, stripColumns); }
  CF_HOST_DEVICE size_t steps() const { return static_cast<size_t>(turns) * stripColumns; }

  CF_HOST_DEVICE size_t places() const { return steps() * kGroupLanes; }
  /// A step codes a symbol and raw bits.
  CF_HOST_DEVICE size_t streamWords() const { return streamCapacity(2 * steps()); }

  /// Returns a sample's position in coding order, which is by step and then by lane.
  CF_HOST_DEVICE uint32_t placeOf(int32_t x, int32_t y) const {
    const int32_t lane = x / stripColumns;
    return ((y + lane) * stripColumns + x % stripColumns) * kGroupLanes + lane;
  }
};

/// Tells where a stream's image lies in the plane.
struct Placement {
  int32_t firstSample;
  int32_t planeColumns;
  int32_t bandRows;
  /// This many rows of other streams lie between two of its bands.
  int32_t skippedRows;

  CF_HOST_DEVICE int32_t firstSampleOf(int32_t row) const {
    return firstSample + (row + row / bandRows * skippedRows) * planeColumns;
  }
};

/// A stage is the turns of one stream that belong to one segment.
struct Stage {
  int32_t endTurn;
  int32_t segment;
  /// A sample's reference lies `lag` rows up in the image of the stream that is this many streams
  /// further on.
  int32_t reference;
  int32_t lag;
};

/// A card writes each stream over the steps that it has coded, which take four bytes a place. So
/// this many places are left free after each stream, for its lanes' final states.
constexpr int32_t kSparePlaces = kGroupLanes;

struct Stream {
  Geometry geometry;
  Placement placement;
  /// This is the tick of its first turn.
  int32_t delay;
  // These tell where its part of each of the plane's arrays starts.
  uint32_t firstPlace;
  int32_t firstStage = 0;
  uint32_t historyStart = 0;
  int32_t historyRows = kReachUp + 1;
};

/// A history entry is a step's samples, followed by their marks.
constexpr int kEntryWords = 2 * kGroupLanes;

/// This is a row for the border, and then a ring buffer of a stream's last turns. A row holds an
/// entry for each column of a strip, and on both sides for the columns that the taps reach in the
/// next strips.
struct History {
  uint16_t* words;
  int32_t rowCount;
  int32_t rowWords;

  static CF_HOST_DEVICE int32_t rowWordsOf(const Geometry& geometry) {
    return (kReachLeft + geometry.stripColumns + kReachRight) * kEntryWords;
  }
  static size_t wordsFor(const Stream& stream) {
    return static_cast<size_t>(1 + stream.historyRows) * rowWordsOf(stream.geometry);
  }
  static CF_HOST_DEVICE History of(const Stream& stream, uint16_t* histories) {
    return {histories + stream.historyStart, stream.historyRows, rowWordsOf(stream.geometry)};
  }

  // These return the entry of the strip's first column.
  CF_HOST_DEVICE uint16_t* border() const { return words + kReachLeft * kEntryWords; }
  CF_HOST_DEVICE uint16_t* rowOf(int32_t turn) const {
    const uint32_t row = 1 + static_cast<uint32_t>(turn) % static_cast<uint32_t>(rowCount);
    return border() + size_t{row} * rowWords;
  }
  CF_HOST_DEVICE uint16_t* rowBefore(uint16_t* row) const {
    row -= rowWords;
    return row == border() ? row + static_cast<size_t>(rowCount) * rowWords : row;
  }
};

/// Symbol 0 is the background, and any other is one more than a residual's token.
constexpr int32_t kBackgroundSymbol = 0;
constexpr int kSymbolShift = 6;
constexpr int32_t kSymbols = 1 << kSymbolShift;

/// The model has rows for samples with no background nearby, then rows for samples with some, and
/// then one row for idle lanes.
constexpr int32_t kPlainRows = 43;
constexpr int32_t kBackgroundShares = 5;
constexpr int kRowsPerShareShift = 4;
constexpr int32_t kIdleRow = kPlainRows + (kBackgroundShares << kRowsPerShareShift);
constexpr int32_t kModelRows = kIdleRow + 1;

}  // namespace coldframe::volume
