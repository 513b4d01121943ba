// Encodes and decodes GPX frames on the GPU. They are identical to the CPU's.
#pragma once

#include <span>

#include "codecs/gpx/frame.h"
#include "gpu/device.h"

namespace coldframe::gpu {

struct GpxEncodeTile {
  Bytes source;
  gpx::Options options;
  /// This buffer must hold at least `gpx::maxFrameBytes`.
  MutableBytes frame;
  gpx::Encoded result{};

  size_t sourceBytes() const { return source.size(); }
};

struct GpxDecodeTile {
  Bytes frame;
  MutableBytes output;
  /// This stays false for a malformed frame. The other frames are still decoded.
  bool recovered = false;

  size_t sourceBytes() const { return output.size(); }
};

void encodeGpx(Device& device, std::span<GpxEncodeTile> tiles);
void decodeGpx(Device& device, std::span<GpxDecodeTile> tiles);

}  // namespace coldframe::gpu
