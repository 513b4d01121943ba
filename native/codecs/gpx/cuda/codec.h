// Runs GPX's slots on a card.
#pragma once

#include "codecs/gpx/offload.h"
#include "gpu/codec.h"

namespace coldframe::gpu {

void encodeGpx(Queue& queue, Batch slots);
void decodeGpx(Queue& queue, Batch slots);

std::unique_ptr<Specimen> gpxSpecimen(ByteVector source, const gpx::Options& options);

}  // namespace coldframe::gpu
