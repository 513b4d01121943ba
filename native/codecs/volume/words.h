// Turns a block's samples into planes of 16-bit words, one component after another, and back.
#pragma once

#include <cstdint>
#include <functional>

#include "common/bytes.h"
#include "samples/sample_type.h"

namespace coldframe::volume {

/// Describes how the planes represent the samples.
struct Form {
  SampleType type;
  uint32_t components;
  /// If this is false, the samples are stored as words. Otherwise they are integers from
  /// `samplesToPlane`, and the fields below apply.
  bool isIntegers = false;
  Bytes side{};
  uint32_t base = 0;
  /// This many low bits do not fit the first plane, and go to a second.
  int lowBits = 0;

  static Form read(ByteReader& input);
  void write(ByteWriter& output) const;
  int planes() const { return lowBits > 0 ? 2 : 1; }
};

using PlaneSink = std::function<void(const uint8_t* words, bool isSigned)>;
/// Returns a plane's words, which it may write to `room`. If it does not, they must be aligned.
using PlaneSource = std::function<const uint8_t*(int plane, uint8_t* room)>;

/// Writes a `Form`, then gives `sink` each plane.
void splitIntoPlanes(SampleType type, uint32_t components, Bytes source, ByteWriter& output,
                     const PlaneSink& sink);

/// Asks `source` for each plane.
void joinPlanes(const Form& form, const PlaneSource& source, MutableBytes output);

}  // namespace coldframe::volume
