// Turns samples of any whole-byte type into small integers that predict well, and back. Whatever
// else is needed to restore every bit goes to a side stream. See docs/format/planes.md.
#pragma once

#include <cstdint>
#include <span>

#include "samples/sample_type.h"
#include "samples/side_stream.h"

namespace coldframe {

/// Reads `plane.size()` samples. Sparse values become ranks.
void samplesToPlane(SampleType type, const uint8_t* samples, std::span<int32_t> plane,
                    SideWriter& side);

/// Overwrites `plane` on the way. Any plane and side stream either decode or throw MalformedFrame.
void planeToSamples(SampleType type, std::span<int32_t> plane, SideReader& side, uint8_t* samples);

}  // namespace coldframe
