#include "codecs/volume/cuda/panels.h"

namespace coldframe::gpu {
namespace {

using namespace panels;

constexpr unsigned kCopyThreads = 256;
constexpr uint32_t kModelCells = volume::kModelRows * volume::kSymbols;
constexpr uint32_t kIdleCell = volume::kIdleRow * volume::kSymbols + volume::kBackgroundSymbol;

template <int kPhases>
__global__ void __launch_bounds__(kPhases* kGroupLanes, 1)
    modelPanels(const VolumeEncodeJob* __restrict__ jobs, uint32_t* allCounts) {
  __shared__ uint32_t counts[kModelCells];
  const VolumeEncodeJob& job = jobs[blockIdx.y];
  if (!hasPanel(job)) return;
  for (uint32_t cell = threadIdx.x; cell < kModelCells; cell += blockDim.x) counts[cell] = 0;

  walkPanel(job, [&](const Walk& walk, const volume::SpecialValues& special,
                     const volume::Segment& segment) {
    const volume::Stream& stream = walk.stream();
    const int32_t columns = stream.geometry.stripColumns;
    const uint16_t* const words = job.input[job.words];
    const int32_t first = cuda::firstSamplesOf(stream, walk.turn()).parts[0];
    const uint32_t firstPlace =
        stream.firstPlace + walk.turn() * columns * kGroupLanes + laneInWarp();
    Turn turn = walk.startTurn();
    const int32_t length = wordOf(turn.active().rowLengths);
    // Each word is asked for a step before it is needed.
    uint16_t next = length > 0 ? __ldg(words + first) : 0;
    for (int32_t column = 0; column < columns; ++column) {
      const Shorts word(next);
      if (column + 1 < length) next = __ldg(words + (first + column + 1));
      const cuda::Modelled coded = cuda::modelStep(special, segment, turn, word);
      job.steps[firstPlace + column * kGroupLanes] =
          wordOf(coded.cells) | uint32_t{wordOf(coded.residuals)} << volume::kWordWidth;
      atomicAdd(counts + wordOf(coded.cells), 1U);
    }
  });

  for (uint32_t cell = threadIdx.x; cell < kModelCells; cell += blockDim.x) {
    if (counts[cell] != 0) atomicAdd(allCounts + blockIdx.y * kModelCells + cell, counts[cell]);
  }
}

__global__ void probeCells(const VolumeEncodeJob* jobs) {
  const VolumeEncodeJob job = jobs[blockIdx.y];
  const uint32_t probe = blockIdx.x * blockDim.x + threadIdx.x;
  if (probe >= job.probes.count) return;
  job.probedCells[probe] = static_cast<uint16_t>(job.steps[job.input[job.probes][probe]]);
}

CF_LANE_FN uint16_t* endOfStream(const VolumeEncodeJob& job, const volume::Stream& stream) {
  return reinterpret_cast<uint16_t*>(job.steps + stream.firstPlace + stream.geometry.places() +
                                     volume::kSparePlaces);
}

/// A lone warp cannot hide the latency of a load. So it loads a batch of steps into registers while
/// it codes the batch before. They are not read-only, as the stream then overwrites them: a step
/// writes at most the two words a lane that it took.
__global__ void __launch_bounds__(kGroupLanes)
    encodeStreams(const VolumeEncodeJob* jobs, const uint32_t* __restrict__ allRanges) {
  constexpr int kBatchSteps = 16;
  const VolumeEncodeJob job = jobs[blockIdx.y];
  if (blockIdx.x >= job.plan.streams.count) return;
  const volume::Stream stream = job.input[job.plan.streams][blockIdx.x];
  const uint32_t* const ranges = allRanges + blockIdx.y * kModelCells;
  const uint32_t* const steps = job.steps + stream.firstPlace + laneInWarp();
  uint32_t next[kBatchSteps];
  // Every stream has idle lanes, and their cell is certain, so it pads the last batch at no cost.
  const auto loadBefore = [&](int32_t end) {
    CF_UNROLL for (int step = 0; step < kBatchSteps; ++step) {
      next[step] = step < end ? steps[(end - 1 - step) * kGroupLanes] : kIdleCell;
    }
  };

  cuda::GroupEncoder encoder(endOfStream(job, stream));
  auto left = static_cast<int32_t>(stream.geometry.steps());
  for (loadBefore(left); left > 0; left -= kBatchSteps) {
    uint32_t batch[kBatchSteps];
    uint32_t batchRanges[kBatchSteps];
    CF_UNROLL for (int step = 0; step < kBatchSteps; ++step) {
      batch[step] = next[step];
      batchRanges[step] = __ldg(ranges + static_cast<uint16_t>(batch[step]));
    }
    __syncwarp();
    loadBefore(left - kBatchSteps);
    CF_UNROLL for (int step = 0; step < kBatchSteps; ++step) {
      cuda::encodeStep(encoder, static_cast<uint16_t>(batch[step]),
                       static_cast<int32_t>(batch[step] >> volume::kWordWidth),
                       static_cast<int32_t>(batchRanges[step]));
    }
  }
  const uint16_t* const start = encoder.finish(stream.geometry.lanes());
  if (threadIdx.x == 0) job.streamWords[blockIdx.x] = endOfStream(job, stream) - start;
}

/// This runs with a block for each stream.
__global__ void joinStreams(const VolumeEncodeJob* jobs) {
  constexpr uint32_t kLoads = 8;
  const VolumeEncodeJob job = jobs[blockIdx.y];
  if (blockIdx.x >= job.plan.streams.count) return;
  uint32_t before = 0;
  for (uint32_t stream = 0; stream < blockIdx.x; ++stream) before += job.streamWords[stream];
  const uint32_t words = job.streamWords[blockIdx.x];
  if (before + words > job.payloadWords) return;
  const uint16_t* const source = endOfStream(job, job.input[job.plan.streams][blockIdx.x]) - words;
  for (uint32_t first = threadIdx.x; first < words; first += kLoads * kCopyThreads) {
    uint16_t loaded[kLoads];
    CF_UNROLL for (uint32_t load = 0; load < kLoads; ++load) {
      const uint32_t at = first + load * kCopyThreads;
      loaded[load] = at < words ? __ldg(source + at) : 0;
    }
    CF_UNROLL for (uint32_t load = 0; load < kLoads; ++load) {
      const uint32_t at = first + load * kCopyThreads;
      if (at < words) job.payload[before + at] = loaded[load];
    }
  }
}

}  // namespace

uint32_t* modelVolumes(Queue& queue, std::span<const VolumeEncodeJob> jobs) {
  auto* const counts = queue.allocateZeroed<uint32_t>(jobs.size() * kModelCells);
  launchOnPanels(queue, modelPanels<kUsualPhases>, modelPanels<volume::kMaxPhases>, jobs, counts);
  return counts;
}

void encodeVolumeStreams(Queue& queue, std::span<const VolumeEncodeJob> jobs,
                         const uint32_t* ranges) {
  const unsigned probes = mostOf(jobs, [](const VolumeEncodeJob& job) { return job.probes.count; });
  const dim3 streams(mostOf(jobs, [](const VolumeJob& job) { return job.plan.streams.count; }),
                     jobs.size());
  const VolumeEncodeJob* const onDevice = queue.upload(jobs);
  queue.launch(probeCells, dim3(divideRoundingUp(probes, kCopyThreads), jobs.size()), kCopyThreads,
               onDevice);
  queue.launch(encodeStreams, streams, kGroupLanes, onDevice, ranges);
  queue.launch(joinStreams, streams, kCopyThreads, onDevice);
}

}  // namespace coldframe::gpu
