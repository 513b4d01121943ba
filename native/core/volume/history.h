// What the coder remembers of earlier samples, and the order in which it visits them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/volume/format.h"
#include "core/volume/shorts.h"

namespace coldframe::CF_ISA {

/// What a step leaves for its neighbours.
struct Trace {
  Shorts samples;
  /// What each sample's symbol adds to a neighbour's context.
  Shorts marks;
};

CF_LANE_FN Trace loadTrace(const uint16_t* words) {
  return {loadShorts(words), loadShorts(words + kGroupLanes)};
}

CF_LANE_FN void storeTrace(uint16_t* words, const Trace& trace) {
  store(words, trace.samples);
  store(words + kGroupLanes, trace.marks);
}

/// The rows that one turn reads, and a column in them.
class Neighbours {
 public:
  CF_LANE_FN Neighbours(const volume::History& history, int32_t turn, int32_t lag) {
    CF_UNROLL for (int up = 0; up <= volume::kReachUp; ++up) own_[up] = history.rowOf(turn - up);
    CF_UNROLL for (int y = -1; y <= 1; ++y) reference_[y + 1] = history.rowOf(turn - lag + y);
  }

  CF_LANE_FN void moveTo(int32_t column) { column_ = column; }

  CF_LANE_FN Trace own(int x, int y) const { return loadTrace(own_[-y] + offsetOf(x)); }
  CF_LANE_FN Trace reference(int x, int y) const {
    return loadTrace(reference_[y + 1] + offsetOf(x));
  }

  CF_LANE_FN void setOwn(int x, int y, const Trace& trace) {
    storeTrace(own_[-y] + offsetOf(x), trace);
  }

 private:
  CF_LANE_FN ptrdiff_t offsetOf(int x) const { return (column_ + x) * volume::kTraceWords; }

  uint16_t* own_[volume::kReachUp + 1];
  const uint16_t* reference_[3];
  ptrdiff_t column_ = 0;
};

/// Where in the plane each lane's row starts. It may lie outside the plane.
CF_LANE_FN Lanes firstSamplesOf(const volume::Geometry& geometry, int32_t turn) {
  return (turn - laneIndex()) * geometry.columns + laneIndex() * geometry.stripColumns;
}

/// How many samples there are from the start of each lane's row to the end of the plane's.
CF_LANE_FN Lanes rowLengthsOf(const volume::Geometry& geometry, int32_t turn) {
  const Lanes toRowEnd = geometry.columns - laneIndex() * geometry.stripColumns;
  const Lanes toPlaneEnd = geometry.samples - firstSamplesOf(geometry, turn);
  return select(laneIndex() > turn, 0, max(min(toRowEnd, toPlaneEnd), 0));
}

/// The lanes that have a sample in a step. The others are idle.
struct Busy {
  Shorts column;
  Shorts rowLengths;

  CF_LANE_FN Shorts select(Shorts ifBusy, Shorts ifIdle) const {
    return ifLess(column, rowLengths, ifBusy, ifIdle);
  }
};

CF_LANE_FN Shorts stripLengthsOf(const volume::Geometry& geometry, int32_t turn) {
  return narrow(min(rowLengthsOf(geometry, turn), geometry.stripColumns));
}

CF_LANE_FN void drawBorder(const volume::History& history, const volume::Levels& levels) {
  for (int32_t at = 0; at < volume::kReachUp * history.rowWords; at += volume::kTraceWords) {
    storeTrace(history.words + at, {Shorts(levels.border), Shorts(0)});
  }
}

/// Runs one turn. `step(neighbours, column, busy)` codes a sample in each busy lane and returns the
/// trace. An idle lane repeats its last trace, which extends the plane to the right.
template <class Step>
CF_LANE_FN void takeTurn(const volume::Geometry& geometry, const volume::History& history,
                         int32_t turn, int32_t lag, const Step& step) {
  const int32_t columns = geometry.stripColumns;
  Neighbours near(history, turn, lag);
  CF_UNROLL for (int x = -volume::kReachLeft; x < 0; ++x) {
    const Trace strips = near.own(columns + x, -1);
    const Trace edge = near.own(0, -1);
    near.setOwn(
        x, 0,
        {fromLaneBelow(strips.samples, edge.samples), fromLaneBelow(strips.marks, edge.marks)});
  }
  const Shorts lengths = stripLengthsOf(geometry, turn);
  for (int32_t column = 0; column < columns; ++column) {
    near.moveTo(column);
    const Busy busy{Shorts(column), lengths};
    const Trace coded = step(near, column, busy);
    const Trace west = near.own(-1, 0);
    const Trace trace{busy.select(coded.samples, west.samples),
                      busy.select(coded.marks, west.marks)};
    near.setOwn(0, 0, trace);
    if (column < volume::kReachRight) {
      const Trace edge = near.own(columns - 1 - column, -1);
      near.setOwn(
          columns, -1,
          {fromLaneAbove(trace.samples, edge.samples), fromLaneAbove(trace.marks, edge.marks)});
    }
  }
}

}  // namespace coldframe::CF_ISA
