// Keeps the earlier samples that prediction needs, and sets the order in which samples are visited.
#pragma once

#include <cstddef>
#include <cstdint>

#include "codecs/volume/format.h"
#include "simd/shorts.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {

/// Holds what later steps need to know about one step's samples.
struct HistoryEntry {
  Shorts samples;
  /// A mark is what a sample's symbol adds to the context of its neighbours.
  Shorts marks;
};

CF_LANE_FN HistoryEntry loadEntry(const uint16_t* words) {
  return {loadShorts(words), loadShorts(words + kGroupLanes)};
}

CF_LANE_FN void storeEntry(uint16_t* words, const HistoryEntry& entry) {
  store(words, entry.samples);
  store(words + kGroupLanes, entry.marks);
}

/// Points to the history rows that one turn reads, and to the current column in them.
class Neighbours {
 public:
  CF_LANE_FN Neighbours(const volume::History& history, int32_t turn, int32_t lag) {
    CF_UNROLL for (int up = 0; up <= volume::kReachUp; ++up) own_[up] = history.rowOf(turn - up);
    CF_UNROLL for (int y = -1; y <= 1; ++y) reference_[y + 1] = history.rowOf(turn - lag + y);
  }

  CF_LANE_FN void moveTo(int32_t column) { column_ = column; }

  CF_LANE_FN HistoryEntry own(int x, int y) const { return loadEntry(own_[-y] + offsetOf(x)); }
  CF_LANE_FN HistoryEntry reference(int x, int y) const {
    return loadEntry(reference_[y + 1] + offsetOf(x));
  }

  CF_LANE_FN void setOwn(int x, int y, const HistoryEntry& entry) {
    storeEntry(own_[-y] + offsetOf(x), entry);
  }

 private:
  CF_LANE_FN ptrdiff_t offsetOf(int x) const { return (column_ + x) * volume::kEntryWords; }

  uint16_t* own_[volume::kReachUp + 1];
  const uint16_t* reference_[3];
  ptrdiff_t column_ = 0;
};

/// Returns where in the plane each lane's row starts. That may lie outside the plane.
CF_LANE_FN Lanes firstSamplesOf(const volume::Geometry& geometry, int32_t turn) {
  return (turn - laneIndex()) * geometry.columns + laneIndex() * geometry.stripColumns;
}

/// Returns how many samples there are from the start of each lane's row to the end of the plane's.
CF_LANE_FN Lanes rowLengthsOf(const volume::Geometry& geometry, int32_t turn) {
  const Lanes toRowEnd = geometry.columns - laneIndex() * geometry.stripColumns;
  const Lanes toPlaneEnd = geometry.samples - firstSamplesOf(geometry, turn);
  return select(laneIndex() > turn, 0, max(min(toRowEnd, toPlaneEnd), 0));
}

/// Tells which lanes have a sample in a step. The others are idle.
struct ActiveLanes {
  Shorts column;
  Shorts rowLengths;

  CF_LANE_FN Shorts select(Shorts ifActive, Shorts ifIdle) const {
    return ifLess(column, rowLengths, ifActive, ifIdle);
  }
};

CF_LANE_FN Shorts stripLengthsOf(const volume::Geometry& geometry, int32_t turn) {
  return narrow(min(rowLengthsOf(geometry, turn), geometry.stripColumns));
}

CF_LANE_FN void drawBorder(const volume::History& history, const volume::SpecialValues& special) {
  for (int32_t at = 0; at < volume::kReachUp * history.rowWords; at += volume::kEntryWords) {
    storeEntry(history.words + at, {Shorts(special.border), Shorts(0)});
  }
}

/// Runs one turn. `step(neighbours, column, active)` codes a sample in each active lane and returns
/// its history entry. An idle lane repeats its last entry, which extends the plane to the right.
template <class Step>
CF_LANE_FN void takeTurn(const volume::Geometry& geometry, const volume::History& history,
                         int32_t turn, int32_t lag, const Step& step) {
  const int32_t columns = geometry.stripColumns;
  Neighbours near(history, turn, lag);
  CF_UNROLL for (int x = -volume::kReachLeft; x < 0; ++x) {
    const HistoryEntry strips = near.own(columns + x, -1);
    const HistoryEntry edge = near.own(0, -1);
    near.setOwn(
        x, 0,
        {fromLaneBelow(strips.samples, edge.samples), fromLaneBelow(strips.marks, edge.marks)});
  }
  const Shorts lengths = stripLengthsOf(geometry, turn);
  for (int32_t column = 0; column < columns; ++column) {
    near.moveTo(column);
    const ActiveLanes active{Shorts(column), lengths};
    const HistoryEntry coded = step(near, column, active);
    const HistoryEntry west = near.own(-1, 0);
    const HistoryEntry entry{active.select(coded.samples, west.samples),
                             active.select(coded.marks, west.marks)};
    near.setOwn(0, 0, entry);
    if (column < volume::kReachRight) {
      const HistoryEntry edge = near.own(columns - 1 - column, -1);
      near.setOwn(
          columns, -1,
          {fromLaneAbove(entry.samples, edge.samples), fromLaneAbove(entry.marks, edge.marks)});
    }
  }
}

}  // namespace coldframe::CF_ISA
CF_END_ISA
