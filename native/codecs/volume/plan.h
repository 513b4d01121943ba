// A plan is all that a plane's decoder must know besides the model and the streams.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "codecs/volume/layout.h"
#include "common/bytes.h"

namespace coldframe::volume {

/// Weights are stored as multiples of this.
constexpr int32_t kWeightStep = 4;
constexpr int32_t kMaxSegments = 256;

using Weights = std::array<int16_t, kTaps>;

/// Sets the weight of tap 0 from the others.
void setWeights(Segment& segment, int kind, const Weights& weights);
Weights weightsOf(const Segment& segment, int kind);

struct Plan {
  Layout layout;
  SpecialValues special;
  std::vector<Segment> segments;

  static Plan read(int version, int32_t samples, ByteReader& input);
  void write(ByteWriter& output) const;

  /// No plan is longer.
  static constexpr size_t kMaxBytes = 48 + kMaxSegments * (32 + kClasses * kTaps * 4);
};

}  // namespace coldframe::volume
