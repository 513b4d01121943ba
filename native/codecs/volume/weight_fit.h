#pragma once

#include <cstdint>
#include <span>

#include "codecs/volume/fit.h"

namespace coldframe::volume {

/// Sets the segment's thresholds and weights from `probeCount` samples of `first` to `end`, using
/// its first `taps` taps. It starts from the weights that the segment has, and each round weighs
/// the probes by how well the round before predicted them.
struct WeightFit {
  const Plane& plane;
  const Plan& plan;
  int32_t first;
  int32_t end;
  int32_t probeCount;
  int taps;
  int rounds;

  void improve(Segment& segment) const;
};

}  // namespace coldframe::volume
