#include "codecs/volume/schedule.h"

#include <algorithm>
#include <span>

namespace coldframe::volume {
namespace {

/// Returns the first turn of a stream that lies beyond a segment.
int32_t endTurnOf(const Layout& layout, const Segment& segment, const Geometry& geometry,
                  int32_t phase) {
  if (segment.endTurn == layout.turns()) return geometry.turns;
  const int32_t endRow = segment.endTurn - layout.lastLane();
  const int32_t rows = endRow > 0 ? layout.rowsAbove(endRow, phase) : endRow;
  return rows <= 0 && phase > 0 ? 0 : rows + geometry.lanes() - 1;
}

/// Adds one stream's stages, and lengthens the histories that they read.
void addStages(const Plan& plan, std::span<Stream> panel, int32_t phase,
               std::vector<Stage>& stages) {
  const Layout& layout = plan.layout;
  panel[phase].firstStage = static_cast<int32_t>(stages.size());
  int32_t turn = 0;
  for (int32_t index = 0; index < std::ssize(plan.segments); ++index) {
    const Segment& segment = plan.segments[index];
    const int32_t endTurn = endTurnOf(layout, segment, panel[phase].geometry, phase);
    if (endTurn <= turn) continue;
    turn = endTurn;

    const int32_t bands = segment.lag / layout.bandRows;
    const int32_t rounds = divideRoundingUp(std::max(bands - phase, 0), layout.phases);
    const int32_t reference = phase + rounds * layout.phases - bands;
    const int32_t lag = rounds * layout.bandRows + segment.lag % layout.bandRows;
    stages.push_back({endTurn, index, reference - phase, lag});

    // The history reaches from the turn that its stream is taking to the row above the reference.
    const int32_t rows = (phase - reference) * kPhaseDelay + lag + 2;
    Stream& source = panel[reference];
    source.historyRows = std::max(source.historyRows, std::min(rows, source.geometry.turns + 1));
  }
}

}  // namespace

Schedule::Schedule(const Plan& plan) {
  const Layout& layout = plan.layout;
  for (int32_t index = 0; index < layout.streams(); ++index) {
    const Geometry geometry = layout.geometryOf(index);
    streams.push_back({.geometry = geometry,
                       .placement = layout.placementOf(index),
                       .delay = index % layout.phases * kPhaseDelay,
                       .firstPlace = static_cast<uint32_t>(places)});
    places += geometry.places() + kSparePlaces;
  }
  for (int32_t index = 0; index < layout.streams(); ++index) {
    const int32_t phase = index % layout.phases;
    addStages(plan, std::span(streams).subspan(index - phase, layout.phases), phase, stages);
  }
  for (Stream& stream : streams) {
    stream.historyStart = static_cast<uint32_t>(historyWords);
    historyWords += History::wordsFor(stream);
    ticks = std::max(ticks, stream.delay + stream.geometry.turns + 1);
  }
}

uint32_t Schedule::placeOf(const Layout& layout, int32_t sample) const {
  const int32_t x = sample % layout.columns;
  const int32_t y = sample / layout.columns;
  const int32_t phase = y / layout.bandRows % layout.phases;
  const Stream& stream = streams[x / layout.panelColumns * layout.phases + phase];
  return stream.firstPlace +
         stream.geometry.placeOf(x % layout.panelColumns, layout.rowsAbove(y, phase));
}

}  // namespace coldframe::volume
