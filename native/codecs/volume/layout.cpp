#include "codecs/volume/layout.h"

#include <algorithm>

namespace coldframe::volume {
namespace {

/// A plane that would leave lanes idle is coded as if its rows were this long.
constexpr int32_t kFoldedColumns = 256;
/// Every stream takes 31 turns to fill and empty its lanes, so it should have this many rows.
constexpr int32_t kGoodStreamRows = 512;
/// Prediction stops at the edges of a panel, and short turns are slow, so it should be this wide.
constexpr int32_t kGoodPanelColumns = 256;

/// A card needs 512 streams, from the 32 full blocks that it holds. Of blocks that take very much
/// of its memory, it holds 24 or fewer.
int32_t wantedStreams(const PlaneShape& shape, const Layout& undivided) {
  constexpr size_t kStreamsOfFullBlock = 16;
  // A component's history lasts until the next component has reached the same slice.
  const bool hasLongHistories =
      shape.components > 1 && undivided.rows() > shape.components * shape.sliceRows;
  const size_t cardBytes = (hasLongHistories ? 6 : 4) * undivided.places() +
                           sizeof(uint16_t) * shape.samples + shape.blockBytes;
  if (cardBytes > size_t{58} << 20) return 32;
  if (cardBytes > size_t{44} << 20) return 24;
  const size_t sliceBytes =
      shape.blockBytes * shape.sliceRows * shape.components / undivided.rows();
  if (shape.blockBytes + sliceBytes > kMaxBlockBytes) return kStreamsOfFullBlock;
  return static_cast<int32_t>(
      divideRoundingUp(shape.blockBytes, kMaxBlockBytes / kStreamsOfFullBlock));
}

/// Dealing slices to streams loses nothing, so that comes first. If they are too few, the plane is
/// cut into panels, and after that its slices are cut into several bands each.
Layout divide(const PlaneShape& shape) {
  Layout layout = Layout::undivided(shape.samples, shape.columns);
  const int32_t rows = layout.rows();
  const int32_t streams = shape.streams > 0 ? shape.streams : wantedStreams(shape, layout);
  // Slices too short to be bands count as one for each component.
  const int32_t sliceRows =
      shape.sliceRows >= kMinBandRows ? shape.sliceRows : rows / shape.components;
  const int32_t slices = rows / sliceRows;

  const int32_t goodPhases = std::min(std::max(rows / kGoodStreamRows, shape.components), slices);
  const int32_t mostPanels = std::max(shape.columns / kGoodPanelColumns, 1);
  // Cut slices give each stream one band, so that no history has to last for long.
  const int32_t cuts = divideRoundingUp(streams, mostPanels * slices);
  const int32_t panels =
      std::min(mostPanels, divideRoundingUp(streams, cuts > 1 ? cuts * slices : goodPhases));
  if (panels > 1) {
    layout.panelColumns = divideRoundingUp(shape.columns, panels * kGroupLanes) * kGroupLanes;
    if (layout.panels() < panels) layout.panelColumns -= kGroupLanes;
  }
  const int32_t phases =
      cuts > 1 ? std::min(cuts * slices, kMaxPhases) : divideRoundingUp(streams, layout.panels());
  if (phases == 1) return layout;

  // A reference must lie a whole number of bands up, or a few rows more.
  const int32_t bandRows = slices > 1 ? sliceRows / cuts : divideRoundingUp(sliceRows, cuts);
  layout.bandRows = std::min(std::max(bandRows, kMinBandRows), rows);
  layout.phases = std::clamp(layout.bandRows / kPhaseDelay, 1,
                             std::min(phases, divideRoundingUp(rows, layout.bandRows)));
  return layout;
}

}  // namespace

int32_t Layout::rowsAbove(int32_t row, int32_t phase) const {
  const int32_t round = phases * bandRows;
  return row / round * bandRows + std::clamp(row % round - phase * bandRows, 0, bandRows);
}

Geometry Layout::geometryOf(int32_t stream) const {
  const int32_t phase = stream % phases;
  const int32_t width = std::min(panelColumns, columns - stream / phases * panelColumns);
  const int32_t wholeRows = rowsAbove(samples / columns, phase);
  const int32_t shortRows = rowsAbove(rows(), phase) - wholeRows;
  return Geometry::of(wholeRows * width + shortRows * (samples % columns), width);
}

Placement Layout::placementOf(int32_t stream) const {
  return {stream % phases * bandRows * columns + stream / phases * panelColumns, columns, bandRows,
          (phases - 1) * bandRows};
}

size_t Layout::places() const {
  size_t total = 0;
  for (int32_t stream = 0; stream < streams(); ++stream) total += geometryOf(stream).places();
  return total;
}

bool Layout::isWellDivided() const {
  const bool hasGoodBands =
      bandRows >= std::max(kMinBandRows, kPhaseDelay * phases) && (phases - 1) * bandRows < rows();
  return streams() <= kMaxStreams && (panels() == 1 || samples % columns == 0) &&
         (phases == 1 || hasGoodBands);
}

bool Layout::keepsLanesBusy() const {
  return columns <= kMaxColumns && places() <= 4 * static_cast<size_t>(samples) + (1 << 16);
}

Layout chooseLayout(const PlaneShape& shape) {
  const Layout own = divide(shape);
  if (own.keepsLanesBusy()) return own;
  return divide({shape.samples, kFoldedColumns, 1, 1, shape.blockBytes, shape.streams});
}

}  // namespace coldframe::volume
