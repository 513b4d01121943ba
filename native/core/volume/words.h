// Turns a block's samples into planes of 16-bit words, one component after another, and back.
#pragma once

#include <cstdint>
#include <functional>

#include "core/bytes.h"
#include "core/samples/sample_type.h"

namespace coldframe::volume {

/// How planes stand for samples.
struct Form {
  SampleType type;
  uint32_t components;
  /// Samples are words as they stand, or else integers from `samplesToPlane`, with what follows.
  bool isIntegers = false;
  Bytes side{};
  uint32_t base = 0;
  /// The bits that do not fit the first plane.
  int lowBits = 0;

  static Form read(ByteReader& input);
  void write(ByteWriter& output) const;
  int planes() const { return lowBits > 0 ? 2 : 1; }
};

using PlaneSink = std::function<void(const uint8_t* words, bool isSigned)>;
using PlaneSource = std::function<void(int plane, uint8_t* words)>;

/// Writes a `Form`, then gives `sink` each plane.
void splitIntoPlanes(SampleType type, uint32_t components, Bytes source, ByteWriter& output,
                     const PlaneSink& sink);

/// Has `source` fill each plane.
void joinPlanes(const Form& form, const PlaneSource& source, MutableBytes output);

}  // namespace coldframe::volume
