// Divides a plane among its streams. The plane is cut into panels of columns, which know nothing of
// each other. A panel is cut into bands of rows, usually slices, which are dealt in turn to its
// streams. Each stream codes its bands as one image, and finds their references in the images of
// the others.
#pragma once

#include <cstddef>
#include <cstdint>

#include "codecs/volume/format.h"

namespace coldframe::volume {

constexpr int32_t kMaxStreams = 64;
/// A panel's streams are the warps of one thread block.
constexpr int32_t kMaxPhases = 32;
/// The lanes of a turn then lie in at most two bands.
constexpr int32_t kMinBandRows = kGroupLanes;
/// A stream may take a turn once the stream of the phase before is this many turns ahead.
constexpr int32_t kPhaseDelay = 2;

struct Layout {
  int32_t samples;
  int32_t columns;
  /// The last panel may be narrower.
  int32_t panelColumns;
  int32_t bandRows;
  /// This is the number of streams in a panel. Band `b` goes to the one of phase `b % phases`.
  int32_t phases;

  static Layout undivided(int32_t samples, int32_t columns) {
    return {samples, columns, columns, divideRoundingUp(samples, columns), 1};
  }

  int32_t rows() const { return divideRoundingUp(samples, columns); }
  int32_t panels() const { return divideRoundingUp(columns, panelColumns); }
  int32_t streams() const { return panels() * phases; }
  /// Segments count turns as if one stream coded all of the first panel.
  int32_t lastLane() const { return geometryOf(0).lanes() - 1; }
  int32_t turns() const { return rows() + lastLane(); }

  /// Returns how many of the plane's rows above `row` belong to a phase.
  int32_t rowsAbove(int32_t row, int32_t phase) const;
  Geometry geometryOf(int32_t stream) const;
  Placement placementOf(int32_t stream) const;
  /// Returns the steps of all the streams, times the lanes.
  size_t places() const;

  bool isWellDivided() const;
  /// Very narrow or very flat images would leave most lanes idle, at a cost in time and memory.
  bool keepsLanesBusy() const;
};

/// The planes of one block all have this shape.
struct PlaneShape {
  int32_t samples;
  int32_t columns;
  int32_t sliceRows;
  int32_t components;
  size_t blockBytes;
  /// See `Shape::streams`.
  int32_t streams = 0;
};

/// Keeps the image's own rows if they keep the lanes busy, and otherwise folds it into rows that
/// do.
Layout chooseLayout(const PlaneShape& shape);

}  // namespace coldframe::volume
