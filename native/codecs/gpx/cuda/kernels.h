// Each function queues one launch over all the tiles of a batch. The jobs point at device memory.
#pragma once

#include <cstdint>
#include <span>

#include "codecs/gpx/layout.h"
#include "gpu/queue.h"

namespace coldframe::gpu {

struct GpxCountJob {
  gpx::Layout layout;
  gpx::Candidates candidates;
  const uint8_t* source;
  /// This points to `gpx::kTables` tables of zeros.
  uint32_t* tables;
};

struct GpxEncodeJob : gpx::EncodeJob {
  /// This receives the streams, with no gaps between them.
  uint16_t* payload;
};

void countGpx(Queue& queue, std::span<const GpxCountJob> jobs);
/// Encodes every group, and then compacts each tile's streams in a second launch.
void encodeGpxGroups(Queue& queue, std::span<const GpxEncodeJob> jobs);
/// Returns, on the device, the number of malformed groups in each tile.
const uint32_t* decodeGpxGroups(Queue& queue, std::span<const gpx::GpuDecodeJob> jobs);

}  // namespace coldframe::gpu
