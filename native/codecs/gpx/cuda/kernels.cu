// In every grid, y is the tile and x is a chunk, a group or a stream of it.
#include <algorithm>

#include "codecs/gpx/cuda/kernels.h"
#include "codecs/gpx/group.h"

namespace coldframe::gpu {
namespace {

namespace warp = cuda::gpx;

constexpr unsigned kBlockThreads = 256;

/// Lanes with the same cell are added up first, or flat data would make all their atomic additions
/// contend for one address.
__device__ void countCell(uint32_t* counts, int32_t cell, bool active) {
  const uint32_t alike = __match_any_sync(cuda::part::kWholeWarp, active ? cell : -1);
  if (active && cuda::part::votesBelowThisLane(alike) == 0) {
    atomicAdd(counts + cell, static_cast<uint32_t>(__popc(alike)));
  }
}

/// One pass over the words fills the tables of all the candidates.
__global__ void countChunks(const GpxCountJob* jobs) {
  const GpxCountJob job = jobs[blockIdx.y];
  if (blockIdx.x >= job.layout.chunks()) return;
  const uint16_t* chunk =
      reinterpret_cast<const uint16_t*>(job.source) + blockIdx.x * job.layout.chunkWords;
  const uint32_t words = job.layout.wordsOfChunk(blockIdx.x);

  for (uint32_t first = 0; first < words; first += blockDim.x) {
    const uint32_t at = first + threadIdx.x;
    const bool active = at > 0 && at < words;
    const auto wordBack = [&](uint32_t back) {
      return warp::inHostOrder(chunk[active && at >= back ? at - back : 0], job.layout);
    };
    const warp::Window window{wordBack(0), wordBack(1), wordBack(2)};
    CF_UNROLL for (int table = 0; table < gpx::kTables; ++table) {
      if (!job.candidates.need(table)) continue;
      countCell(job.tables + table * gpx::kBankCells,
                window.cellIn(static_cast<gpx::Table>(table)).parts[0], active);
    }
  }
}

__global__ void __launch_bounds__(kGroupLanes) encodeGroups(const GpxEncodeJob* jobs) {
  const gpx::EncodeJob job = jobs[blockIdx.y];
  if (blockIdx.x >= job.layout.groups()) return;
  job.layout.splitBanks ? warp::encodeGroup<true>(job, blockIdx.x)
                        : warp::encodeGroup<false>(job, blockIdx.x);
}

__global__ void compactStreams(const GpxEncodeJob* jobs) {
  const GpxEncodeJob job = jobs[blockIdx.y];
  if (blockIdx.x >= job.layout.streams()) return;
  uint16_t* target = job.payload;
  for (uint32_t earlier = 0; earlier < blockIdx.x; ++earlier) target += job.streamWords[earlier];
  const uint32_t words = job.streamWords[blockIdx.x];
  const uint16_t* stream = job.slotEnd(blockIdx.x) - words;
  for (uint32_t at = threadIdx.x; at < words; at += blockDim.x) target[at] = stream[at];
}

__global__ void __launch_bounds__(kGroupLanes)
    decodeGroups(const gpx::GpuDecodeJob* jobs, uint32_t* faults) {
  const gpx::GpuDecodeJob job = jobs[blockIdx.y];
  if (blockIdx.x >= job.layout.groups()) return;
  const bool clean = job.layout.splitBanks ? warp::decodeGroup<true>(job, blockIdx.x)
                                           : warp::decodeGroup<false>(job, blockIdx.x);
  if (!clean && threadIdx.x == 0) atomicAdd(faults + blockIdx.y, 1U);
}

/// Returns a grid that is wide enough for the largest tile.
template <class Job>
dim3 gridOf(std::span<const Job> jobs, uint32_t (gpx::Layout::*blocks)() const) {
  uint32_t width = 0;
  for (const Job& job : jobs) width = std::max(width, (job.layout.*blocks)());
  return {width, static_cast<unsigned>(jobs.size())};
}

}  // namespace

void countGpx(Queue& queue, std::span<const GpxCountJob> jobs) {
  queue.launch(countChunks, gridOf(jobs, &gpx::Layout::chunks), kBlockThreads, queue.upload(jobs));
}

void encodeGpxGroups(Queue& queue, std::span<const GpxEncodeJob> jobs) {
  const GpxEncodeJob* onDevice = queue.upload(jobs);
  queue.launch(encodeGroups, gridOf(jobs, &gpx::Layout::groups), kGroupLanes, onDevice);
  queue.launch(compactStreams, gridOf(jobs, &gpx::Layout::streams), kBlockThreads, onDevice);
}

const uint32_t* decodeGpxGroups(Queue& queue, std::span<const gpx::GpuDecodeJob> jobs) {
  auto* faults = queue.allocateZeroed<uint32_t>(jobs.size());
  queue.launch(decodeGroups, gridOf(jobs, &gpx::Layout::groups), kGroupLanes, queue.upload(jobs),
               faults);
  return faults;
}

}  // namespace coldframe::gpu
