// Encodes and decodes volumes on the GPU. The frames are identical to the CPU's. The host turns
// samples into planes and fits their weights.
#pragma once

#include <span>

#include "codecs/volume/codec.h"
#include "common/scratch.h"
#include "gpu/device.h"

namespace coldframe::gpu {

/// Holds the arguments and the result of `volume::encode`.
struct VolumeEncodeTile {
  volume::Shape shape;
  Bytes source;
  std::span<double> costs{};
  volume::Encoded result{};
  /// Holds the result's body.
  Scratch<uint8_t> memory{};

  /// Returns the size of the 16-bit block that would take as much device memory.
  size_t sourceBytes() const;
};

struct VolumeDecodeTile {
  Bytes body;
  MutableBytes output;
  /// This stays false for a malformed frame. The other frames are still decoded.
  bool recovered = false;

  size_t sourceBytes() const { return output.size(); }
};

void encodeVolumes(Device& device, std::span<VolumeEncodeTile> tiles);
void decodeVolumes(Device& device, std::span<VolumeDecodeTile> tiles);

}  // namespace coldframe::gpu
