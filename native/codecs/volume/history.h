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
  CF_LANE_FN Neighbours(const volume::History& history, int32_t turn,
                        const volume::History& reference, int32_t referenceTurn) {
    uint16_t* row = history.rowOf(turn);
    CF_UNROLL for (int up = 0; up <= volume::kReachUp; ++up) {
      own_[up] = turn < up ? history.border() : row;
      row = history.rowBefore(row);
    }
    row = reference.rowOf(referenceTurn + 1);
    CF_UNROLL for (int y = 1; y >= -1; --y) {
      reference_[y + 1] = referenceTurn + y < 0 ? history.border() : row;
      row = reference.rowBefore(row);
    }
  }

  CF_LANE_FN int32_t column() const { return static_cast<int32_t>(column_); }
  CF_LANE_FN void moveTo(int32_t column, const HistoryEntry& west) {
    column_ = column;
    west_ = west;
  }

  CF_LANE_FN HistoryEntry own(int x, int y) const {
    if (x == -1 && y == 0) return west_;
    return loadEntry(own_[-y] + offsetOf(x));
  }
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
  /// Each step waits for this entry of the step before, so it stays in registers.
  HistoryEntry west_{};
};

/// Returns where in the plane each lane's row starts. That may lie outside the plane.
CF_LANE_FN Lanes firstSamplesOf(const volume::Stream& stream, int32_t turn) {
  const volume::Placement& placement = stream.placement;
  const Mask inBandBefore = laneIndex() > turn % placement.bandRows;
  const Lanes rowsUp = laneIndex() + select(inBandBefore, placement.skippedRows, 0);
  return placement.firstSampleOf(turn) - rowsUp * placement.planeColumns +
         laneIndex() * stream.geometry.stripColumns;
}

/// Returns how many samples there are from the start of each lane's row to the end of the image's.
CF_LANE_FN Lanes rowLengthsOf(const volume::Geometry& geometry, int32_t turn) {
  const Lanes rowSamples =
      min(geometry.samples - (turn - laneIndex()) * geometry.columns, geometry.columns);
  return select(laneIndex() > turn, 0, max(rowSamples - laneIndex() * geometry.stripColumns, 0));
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
  for (int32_t at = 0; at < history.rowWords; at += volume::kEntryWords) {
    storeEntry(history.words + at, {Shorts(special.border), Shorts(0)});
  }
}

/// In one turn, each lane codes a row of its strip, a step for each column.
class Turn {
 public:
  CF_LANE_FN Turn(const volume::Geometry& geometry, int32_t turn, const Neighbours& near)
      : near_(near), columns_(geometry.stripColumns), lengths_(stripLengthsOf(geometry, turn)) {
    CF_UNROLL for (int x = -volume::kReachLeft; x < 0; ++x) {
      const HistoryEntry strips = near_.own(columns_ + x, -1);
      const HistoryEntry edge = near_.own(0, -1);
      const HistoryEntry entry{fromLaneBelow(strips.samples, edge.samples),
                               fromLaneBelow(strips.marks, edge.marks)};
      near_.setOwn(x, 0, entry);
      near_.moveTo(0, entry);
    }
  }

  CF_LANE_FN const Neighbours& near() const { return near_; }
  CF_LANE_FN ActiveLanes active() const { return {Shorts(near_.column()), lengths_}; }

  /// Records the step's samples, and moves on. An idle lane repeats its last entry, which extends
  /// the image to the right.
  CF_LANE_FN void endStep(const HistoryEntry& coded) {
    const HistoryEntry west = near_.own(-1, 0);
    const HistoryEntry entry{active().select(coded.samples, west.samples),
                             active().select(coded.marks, west.marks)};
    near_.setOwn(0, 0, entry);
    const int32_t column = near_.column();
    if (column < volume::kReachRight) {
      const HistoryEntry edge = near_.own(columns_ - 1 - column, -1);
      near_.setOwn(
          columns_, -1,
          {fromLaneAbove(entry.samples, edge.samples), fromLaneAbove(entry.marks, edge.marks)});
    }
    near_.moveTo(column + 1, entry);
  }

 private:
  Neighbours near_;
  int32_t columns_;
  Shorts lengths_;
};

/// Takes one more turn with every lane idle, as other streams refer to the row below the image.
CF_LANE_FN void drawBottom(const volume::Geometry& geometry, const volume::History& history) {
  Turn turn(geometry, geometry.turns, {history, geometry.turns, history, 0});
  for (int32_t column = 0; column < geometry.stripColumns; ++column) {
    turn.endStep(turn.near().own(-1, 0));
  }
}

/// Follows one stream through the ticks.
class Walk {
 public:
  Walk() = default;
  /// `stream` lies in the array of its plane's streams.
  CF_LANE_FN Walk(const volume::Stream* stream, const volume::Stage* stages, uint16_t* histories,
                  const volume::SpecialValues& special)
      : stream_(stream),
        stage_(stages + stream->firstStage),
        histories_(histories),
        turn_(-stream->delay) {
    drawBorder(historyOf(0), special);
  }

  CF_LANE_FN const volume::Stream& stream() const { return *stream_; }
  CF_LANE_FN int32_t turn() const { return turn_; }
  CF_LANE_FN bool hasTurn() const { return turn_ >= 0 && turn_ < stream_->geometry.turns; }
  CF_LANE_FN int32_t segment() const { return stage_->segment; }

  CF_LANE_FN Turn startTurn() const {
    return {stream_->geometry,
            turn_,
            {historyOf(0), turn_, historyOf(stage_->reference), turn_ - stage_->lag}};
  }

  CF_LANE_FN void endTick() {
    if (turn_ == stream_->geometry.turns) drawBottom(stream_->geometry, historyOf(0));
    ++turn_;
    if (hasTurn() && turn_ == stage_->endTurn) ++stage_;
  }

 private:
  CF_LANE_FN volume::History historyOf(int32_t streamsOn) const {
    return volume::History::of(stream_[streamsOn], histories_);
  }

  const volume::Stream* stream_;
  const volume::Stage* stage_;
  uint16_t* histories_;
  int32_t turn_;
};

}  // namespace coldframe::CF_ISA
CF_END_ISA
