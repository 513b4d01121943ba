// Each function queues one launch over all the tiles of a batch. The jobs point at device memory.
#pragma once

#include <cstdint>
#include <span>

#include "core/gpx/layout.h"
#include "cuda/queue.h"

namespace coldframe::gpu {

struct GpxCountJob {
  gpx::Layout layout;
  gpx::Candidates candidates;
  const uint8_t* source;
  /// `gpx::kTables` tables of zeros.
  uint32_t* tables;
};

struct GpxEncodeJob : gpx::EncodeJob {
  /// Gets the streams, one straight after another.
  uint16_t* payload;
};

void countGpx(Queue& queue, std::span<const GpxCountJob> jobs);
/// A second launch then gathers each tile's streams.
void encodeGpxGroups(Queue& queue, std::span<const GpxEncodeJob> jobs);
/// Returns, on the device, the number of malformed groups in each tile.
const uint32_t* decodeGpxGroups(Queue& queue, std::span<const gpx::GpuDecodeJob> jobs);

}  // namespace coldframe::gpu
