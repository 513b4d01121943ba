// GPX on the GPU. Its frames are the CPU's, byte for byte.
#pragma once

#include <span>

#include "core/gpx/frame.h"
#include "cuda/device.h"

namespace coldframe::gpu {

struct GpxEncodeTile {
  Bytes source;
  gpx::Options options;
  /// Room for `gpx::maxFrameBytes`.
  MutableBytes frame;
  gpx::Encoded result{};

  size_t sourceBytes() const { return source.size(); }
};

struct GpxDecodeTile {
  Bytes frame;
  MutableBytes output;
  /// Stays false for a malformed frame, which does not stop the others.
  bool recovered = false;

  size_t sourceBytes() const { return output.size(); }
};

void encodeGpx(Device& device, std::span<GpxEncodeTile> tiles);
void decodeGpx(Device& device, std::span<GpxDecodeTile> tiles);

}  // namespace coldframe::gpu
