// The volume codec on the GPU. Its frames are the CPU's, byte for byte. The host turns samples into
// planes and fits their weights.
#pragma once

#include <span>

#include "core/scratch.h"
#include "core/volume/volume.h"
#include "cuda/device.h"

namespace coldframe::gpu {

/// The arguments and the result of `volume::encode`.
struct VolumeEncodeTile {
  volume::Shape shape;
  Bytes source;
  std::span<double> costs{};
  volume::Encoded result{};
  /// Holds the result's body.
  Scratch<uint8_t> memory{};

  /// The size of the 16-bit block that would take as much device memory.
  size_t sourceBytes() const;
};

struct VolumeDecodeTile {
  Bytes body;
  MutableBytes output;
  /// Stays false for a malformed frame, which does not stop the others.
  bool recovered = false;

  size_t sourceBytes() const { return output.size(); }
};

void encodeVolumes(Device& device, std::span<VolumeEncodeTile> tiles);
void decodeVolumes(Device& device, std::span<VolumeDecodeTile> tiles);

}  // namespace coldframe::gpu
