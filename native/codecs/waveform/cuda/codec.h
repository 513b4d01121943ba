// Encodes and decodes recordings on the GPU. The frames are identical to the CPU's. The host turns
// samples into integers and fits the weights; the device predicts and codes.
#pragma once

#include <span>

#include "codecs/waveform/codec.h"
#include "gpu/device.h"

namespace coldframe::gpu {

/// Returns how many bytes a block counts for in a batch. Its samples are 32 bits wide on the
/// device, several times over, and each channel has a plan and a history to start from.
inline size_t waveformBatchBytes(const waveform::Recording& recording) {
  constexpr size_t kBytesPerPlace = 3;
  constexpr size_t kBytesPerChannel = 1024;
  size_t bytes = kBytesPerPlace * recording.lanePlaces();
  for (const waveform::Tile& tile : recording.tiles()) bytes += kBytesPerChannel * tile.channels();
  return bytes;
}

struct WaveformEncodeBlock {
  waveform::Recording recording;
  Bytes source;
  /// See `waveform::encodeBufferBytes`.
  MutableBytes buffer;
  waveform::Frame result{};

  size_t sourceBytes() const { return waveformBatchBytes(recording); }
};

struct WaveformDecodeBlock {
  Bytes body;
  Bytes opaque;
  MutableBytes output;
  /// This stays false for a malformed frame. The other frames are still decoded.
  bool recovered = false;
};

void encodeWaveform(Device& device, std::span<WaveformEncodeBlock> blocks);
void decodeWaveform(Device& device, std::span<WaveformDecodeBlock> blocks);

}  // namespace coldframe::gpu
