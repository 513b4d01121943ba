// The encoder knows every sample beforehand, so it models them all at once, with one thread for
// each sample. A stream is serial, and takes one warp. In every grid, y is the plane.
#include <algorithm>

#include "codecs/volume/cuda/kernels.h"
#include "codecs/volume/steps.h"

namespace coldframe::gpu {
namespace {

using cuda::HistoryEntry;
using cuda::Shorts;

constexpr unsigned kBlockThreads = 256;
/// A block takes enough samples to pay for clearing and adding up its table of counts.
constexpr int32_t kBlockSamples = 64 * kBlockThreads;
constexpr uint32_t kModelCells = volume::kModelRows * volume::kSymbols;
constexpr uint16_t kIdleCell = volume::kIdleRow * volume::kSymbols + volume::kBackgroundSymbol;

__device__ uint16_t wordOf(Shorts value) { return static_cast<uint16_t>(value.parts[0]); }
__device__ cuda::ActiveLanes allActive() { return {Shorts(0), Shorts(1)}; }

/// Reads one sample's neighbours from the plane itself. Marks can be read only once all the symbols
/// are known.
template <bool kWithMarks>
class PlaneNeighbours {
 public:
  __device__ PlaneNeighbours(const VolumeEncodeJob& job, int32_t sample)
      : job_(job),
        x_(sample % job.plan.geometry.columns),
        y_(sample / job.plan.geometry.columns),
        segment_(job.plan.segments) {
    const int32_t turn = job.plan.geometry.turnOf(x_, y_);
    while (segment_->endTurn <= turn) ++segment_;
  }

  __device__ const volume::Segment& segment() const { return *segment_; }
  __device__ uint32_t place() const { return job_.plan.geometry.placeOf(x_, y_); }

  __device__ HistoryEntry own(int dx, int dy) const { return at(x_ + dx, y_ + dy); }
  __device__ HistoryEntry reference(int dx, int dy) const { return own(dx, dy - segment_->lag); }

 private:
  __device__ HistoryEntry at(int32_t x, int32_t y) const {
    const volume::SpecialValues& special = job_.plan.special;
    const int32_t columns = job_.plan.geometry.columns;
    const int32_t row = x < 0 ? y - 1 : y;
    if (row < 0) return {Shorts(special.border), Shorts(0)};
    const int32_t index = row * columns + std::clamp(x, 0, columns - 1);
    const Shorts sample = Shorts(job_.words[index]) ^ special.signFlip;
    return {cuda::ifEqual(sample, Shorts(special.background), Shorts(special.standIn), sample),
            kWithMarks ? cuda::markOf(Shorts(job_.symbols[index])) : Shorts(0)};
  }

  const VolumeEncodeJob& job_;
  int32_t x_;
  int32_t y_;
  const volume::Segment* segment_;
};

/// Divides `count` items among the blocks and their threads, and calls `visit` for each of this
/// thread's.
template <class Visit>
__device__ void eachOfBlock(size_t count, const Visit& visit) {
  const size_t first = size_t{blockIdx.x} * kBlockSamples;
  const size_t end = first + kBlockSamples < count ? first + kBlockSamples : count;
  for (size_t at = first + threadIdx.x; at < end; at += blockDim.x) visit(static_cast<int32_t>(at));
}

/// Marks every cell as idle. Later kernels overwrite the cells that have samples.
__global__ void markIdle(const VolumeEncodeJob* jobs, uint32_t* counts) {
  const VolumeEncodeJob job = jobs[blockIdx.y];
  const size_t places = job.plan.geometry.places();
  eachOfBlock(places, [&](int32_t place) {
    job.cells[place] = kIdleCell;
    job.residuals[place] = 0;
  });
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    counts[blockIdx.y * kModelCells + kIdleCell] = places - job.plan.geometry.samples;
  }
}

__global__ void predictSamples(const VolumeEncodeJob* jobs) {
  const VolumeEncodeJob job = jobs[blockIdx.y];
  eachOfBlock(job.plan.geometry.samples, [&](int32_t sample) {
    const PlaneNeighbours<false> near(job, sample);
    const cuda::Modelled modelled = cuda::modelStep(job.plan.special, near.segment(), near,
                                                    allActive(), Shorts(job.words[sample]));
    job.symbols[sample] = wordOf(modelled.symbols);
    job.residuals[near.place()] = wordOf(modelled.residuals);
  });
}

__global__ void countCells(const VolumeEncodeJob* jobs, uint32_t* allCounts) {
  __shared__ uint32_t counts[kModelCells];
  const VolumeEncodeJob job = jobs[blockIdx.y];
  for (uint32_t cell = threadIdx.x; cell < kModelCells; cell += blockDim.x) counts[cell] = 0;
  __syncthreads();
  eachOfBlock(job.plan.geometry.samples, [&](int32_t sample) {
    const PlaneNeighbours<true> near(job, sample);
    const uint16_t cell =
        wordOf(cuda::cellsOf(cuda::modelRowOf(near, allActive()), Shorts(job.symbols[sample])));
    job.cells[near.place()] = cell;
    atomicAdd(counts + cell, 1U);
  });
  __syncthreads();
  for (uint32_t cell = threadIdx.x; cell < kModelCells; cell += blockDim.x) {
    if (counts[cell] != 0) atomicAdd(allCounts + blockIdx.y * kModelCells + cell, counts[cell]);
  }
}

/// A lone warp cannot hide the latency of a load, so it fetches many steps at once.
__global__ void __launch_bounds__(kGroupLanes)
    encodeStream(const VolumeEncodeJob* jobs, const uint32_t* allRanges, uint32_t* streamWords) {
  constexpr size_t kFetchedSteps = 32;
  __shared__ uint32_t ranges[kModelCells];
  __shared__ uint16_t cells[kFetchedSteps * kGroupLanes];
  __shared__ uint16_t residuals[kFetchedSteps * kGroupLanes];
  const VolumeEncodeJob job = jobs[blockIdx.y];
  for (uint32_t cell = threadIdx.x; cell < kModelCells; cell += kGroupLanes) {
    ranges[cell] = allRanges[blockIdx.y * kModelCells + cell];
  }
  for (uint32_t probe = threadIdx.x; probe < job.probeCount; probe += kGroupLanes) {
    job.probedCells[probe] = job.cells[job.probes[probe]];
  }
  __syncwarp();

  cuda::GroupEncoder encoder(job.streamEnd);
  for (size_t left = job.plan.geometry.steps(); left > 0;) {
    const size_t steps = left < kFetchedSteps ? left : kFetchedSteps;
    left -= steps;
    CF_UNROLL for (size_t step = 0; step < kFetchedSteps; ++step) {
      if (step >= steps) continue;
      const size_t at = step * kGroupLanes + threadIdx.x;
      cells[at] = job.cells[left * kGroupLanes + at];
      residuals[at] = job.residuals[left * kGroupLanes + at];
    }
    cuda::encodeSteps(encoder, ranges, cells, residuals, steps);
  }
  const uint16_t* const start = encoder.finish(job.plan.geometry.lanes());
  if (threadIdx.x == 0) streamWords[blockIdx.y] = job.streamEnd - start;
}

__global__ void __launch_bounds__(kGroupLanes)
    decodeStream(const VolumeDecodeJob* jobs, uint8_t* clean) {
  const VolumeDecodeJob job = jobs[blockIdx.y];
  const volume::Geometry& geometry = job.plan.geometry;
  cuda::drawBorder(job.history, job.plan.special);
  cuda::GroupDecoder decoder(job.stream, job.streamBytes, geometry.lanes());
  const volume::Segment* segment = job.plan.segments;
  for (int32_t turn = 0; turn < geometry.turns; ++turn) {
    if (turn == segment->endTurn) ++segment;
    const int32_t first = cuda::firstSamplesOf(geometry, turn).parts[0];
    const auto step = [&](const cuda::Neighbours& near, int32_t column,
                          const cuda::ActiveLanes& active) {
      const cuda::Decoded decoded =
          cuda::decodeStep(decoder, job.table, job.plan.special, *segment, near, active);
      if (column < wordOf(active.rowLengths)) job.words[first + column] = wordOf(decoded.words);
      return decoded.entry;
    };
    cuda::takeTurn(geometry, job.history, turn, segment->lag, step);
  }
  const bool endedCleanly = decoder.endedCleanly();
  if (threadIdx.x == 0) clean[blockIdx.y] = endedCleanly;
}

dim3 warpPerPlane(size_t planes) { return {1, static_cast<unsigned>(planes)}; }

}  // namespace

uint32_t* modelVolumes(Queue& queue, std::span<const VolumeEncodeJob> jobs) {
  size_t places = 0;
  for (const VolumeEncodeJob& job : jobs) places = std::max(places, job.plan.geometry.places());
  const dim3 grid(divideRoundingUp<size_t>(places, kBlockSamples), jobs.size());
  const VolumeEncodeJob* const onDevice = queue.upload(jobs);
  auto* const counts = queue.allocateZeroed<uint32_t>(jobs.size() * kModelCells);
  queue.launch(markIdle, grid, kBlockThreads, onDevice, counts);
  queue.launch(predictSamples, grid, kBlockThreads, onDevice);
  queue.launch(countCells, grid, kBlockThreads, onDevice, counts);
  return counts;
}

const uint32_t* encodeVolumeStreams(Queue& queue, std::span<const VolumeEncodeJob> jobs,
                                    const uint32_t* ranges) {
  auto* const streamWords = queue.allocate<uint32_t>(jobs.size());
  queue.launch(encodeStream, warpPerPlane(jobs.size()), kGroupLanes, queue.upload(jobs), ranges,
               streamWords);
  return streamWords;
}

const uint8_t* decodeVolumeStreams(Queue& queue, std::span<const VolumeDecodeJob> jobs) {
  auto* const clean = queue.allocate<uint8_t>(jobs.size());
  queue.launch(decodeStream, warpPerPlane(jobs.size()), kGroupLanes, queue.upload(jobs), clean);
  return clean;
}

}  // namespace coldframe::gpu
