// Each function queues its launches over all the blocks of a batch. Jobs point at device memory.
#pragma once

#include <cstdint>
#include <span>

#include "codecs/waveform/plan.h"
#include "gpu/queue.h"

namespace coldframe::gpu {

struct WaveformChannelJob {
  waveform::ChannelPlan plan;
  /// This has a slot for each channel of the tile.
  waveform::History history;
  int channel;
  const int32_t* differences;
  waveform::Codes codes;
  /// These counts are shared by the whole block.
  uint32_t* counts;
};

struct WaveformStreamJob {
  waveform::Codes codes;
  size_t steps;
  const uint32_t* ranges;
  uint16_t* end;
};

struct WaveformDecodeJob {
  const uint8_t* stream;
  size_t streamBytes;
  const uint32_t* table;
  const waveform::ChannelPlan* plans;
  int channels;
  waveform::History history;
  /// This has a plane for each channel.
  int32_t* sums;
};

void tokeniseWaveform(Queue& queue, std::span<const WaveformChannelJob> jobs);
/// Returns, on the device, the number of words in each stream.
const uint32_t* encodeWaveformStreams(Queue& queue, std::span<const WaveformStreamJob> jobs);
/// Returns, on the device, 1 for each stream that ended cleanly and 0 for the others.
const uint32_t* decodeWaveformStreams(Queue& queue, std::span<const WaveformDecodeJob> jobs);

}  // namespace coldframe::gpu
