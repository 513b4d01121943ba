// GPX on the CPU.
#pragma once

#include "core/gpx/frame.h"
#include "core/isa.h"

namespace coldframe {

struct GpxKernels {
  /// Adds a tile to those of the `kTables` zeroed tables of counts that the candidates need.
  void (*count)(const uint8_t* source, const gpx::Layout& layout, gpx::Candidates candidates,
                uint32_t* tables);
  void (*encodeGroup)(const gpx::EncodeJob& job, uint32_t group);
  bool (*decodeGroup)(const gpx::CpuDecodeJob& job, uint32_t group);
};

CF_DECLARE_KERNELS(GpxKernels, gpxKernels)

namespace gpx {

/// `output` has room for `maxFrameBytes`.
Encoded encode(Bytes source, const Options& options, MutableBytes output);
/// Fills all of `output`, or throws MalformedFrame.
void decode(Bytes bytes, MutableBytes output);

}  // namespace gpx
}  // namespace coldframe
