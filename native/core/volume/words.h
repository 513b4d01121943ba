// Turns a block's samples into planes of 16-bit words, one component after another, and back.
#pragma once

#include <cstdint>
#include <functional>

#include "core/bytes.h"
#include "core/samples/sample_type.h"

namespace coldframe::volume {

using PlaneSink = std::function<void(const uint8_t* words, bool isSigned)>;
using PlaneSource = std::function<void(uint8_t* words)>;

/// Writes a header, then gives `sink` one or two planes.
void splitIntoPlanes(SampleType type, uint32_t components, Bytes source, ByteWriter& output,
                     const PlaneSink& sink);

/// Reads the header from `input`, then has `source` fill each plane.
void joinPlanes(SampleType type, uint32_t components, ByteReader& input, const PlaneSource& source,
                MutableBytes output);

}  // namespace coldframe::volume
