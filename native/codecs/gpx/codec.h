// Encodes and decodes GPX frames on the CPU.
#pragma once

#include "codecs/gpx/frame.h"
#include "simd/isa.h"

namespace coldframe {

struct GpxKernels {
  /// Counts a tile's symbols into `kTables` zeroed tables. It fills only those that the candidates
  /// need.
  void (*count)(const uint8_t* source, const gpx::Layout& layout, gpx::Candidates candidates,
                uint32_t* tables);
  void (*encodeGroup)(const gpx::EncodeJob& job, uint32_t group);
  bool (*decodeGroup)(const gpx::CpuDecodeJob& job, uint32_t group);
};

CF_DECLARE_KERNELS(GpxKernels, gpxKernels)

namespace gpx {

/// `output` must hold at least `maxFrameBytes`.
Encoded encode(Bytes source, const Options& options, MutableBytes output);
/// Fills all of `output`, or throws MalformedFrame.
void decode(Bytes bytes, MutableBytes output);

}  // namespace gpx
}  // namespace coldframe
