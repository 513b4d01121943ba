// Runs the waveform codec's slots on a card.
#pragma once

#include "codecs/waveform/offload.h"
#include "gpu/codec.h"

namespace coldframe::gpu {

void encodeWaveform(Queue& queue, Batch slots);
void decodeWaveform(Queue& queue, Batch slots);

std::unique_ptr<Specimen> waveformSpecimen(SampleType type, std::vector<waveform::Channel> channels,
                                           ByteVector block);

}  // namespace coldframe::gpu
