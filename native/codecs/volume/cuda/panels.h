// A warp works on one stream. A panel's streams read each other's histories, so they are one thread
// block, and meet after every tick. In every grid, y is the plane.
#pragma once

#include <algorithm>

#include "codecs/volume/cuda/kernels.h"
#include "codecs/volume/steps.h"

namespace coldframe::gpu::panels {

using cuda::Shorts;
using cuda::Turn;
using cuda::Walk;

/// A thread of the largest block has 64 registers, which is too few to load all its neighbours at
/// once. So each kernel is compiled a second time for the usual block, which has twice as many.
constexpr int kUsualPhases = volume::kMaxPhases / 2;

template <class Job>
using PanelKernel = void (*)(const Job*, uint32_t*);

CF_LANE_FN int laneInWarp() { return cuda::part::firstLane(0); }
/// The shuffle tells the compiler that a warp's lanes agree on this, and so take the same branches.
CF_LANE_FN int phaseOfWarp() {
  return __shfl_sync(cuda::part::kWholeWarp, static_cast<int>(threadIdx.x / kGroupLanes), 0);
}
CF_LANE_FN uint16_t wordOf(Shorts value) { return static_cast<uint16_t>(value.parts[0]); }

/// A launch is sized for the batch's largest plane, so some blocks and warps have no stream.
CF_LANE_FN bool hasPanel(const VolumeJob& job) {
  return blockIdx.x * job.plan.layout.phases < job.plan.streams.count;
}
CF_LANE_FN bool hasStream(const VolumeJob& job) { return phaseOfWarp() < job.plan.layout.phases; }
CF_LANE_FN uint32_t streamOfWarp(const VolumeJob& job) {
  return blockIdx.x * job.plan.layout.phases + phaseOfWarp();
}

CF_LANE_FN void copyInWarp(volume::Segment& target, const volume::Segment& source) {
  __syncwarp();
  for (size_t at = laneInWarp(); at < sizeof source / sizeof(int32_t); at += kGroupLanes) {
    reinterpret_cast<int32_t*>(&target)[at] = __ldg(reinterpret_cast<const int32_t*>(&source) + at);
  }
  __syncwarp();
}

/// All the threads of a block call this. It calls `takeTurn(walk, special, segment)` for each turn
/// of the warp's stream.
template <class TakeTurn>
CF_LANE_FN void walkPanel(const VolumeJob& job, const TakeTurn& takeTurn) {
  // Reading these at each step saves registers.
  __shared__ volume::SpecialValues special;
  __shared__ volume::Segment segments[volume::kMaxPhases];
  if (threadIdx.x == 0) special = job.plan.special;
  __syncthreads();
  volume::Segment& segment = segments[phaseOfWarp()];
  int32_t copiedSegment = -1;
  const bool isWorking = hasStream(job);
  Walk walk{};
  if (isWorking) {
    walk = {job.input[job.plan.streams] + streamOfWarp(job), job.input[job.plan.stages],
            job.histories, special};
  }
  for (int32_t ticks = job.plan.ticks; ticks > 0; --ticks) {
    if (isWorking && walk.hasTurn()) {
      if (walk.segment() != copiedSegment) {
        copiedSegment = walk.segment();
        copyInWarp(segment, job.input[job.plan.segments][copiedSegment]);
      }
      takeTurn(walk, special, segment);
    }
    if (isWorking) walk.endTick();
    __syncthreads();
  }
}

template <class Job, class Measure>
unsigned mostOf(std::span<const Job> jobs, const Measure& measure) {
  unsigned most = 0;
  for (const Job& job : jobs) most = std::max(most, static_cast<unsigned>(measure(job)));
  return most;
}

template <class Job>
void launchOnPanels(Queue& queue, PanelKernel<Job> usual, PanelKernel<Job> largest,
                    std::span<const Job> jobs, uint32_t* results) {
  const unsigned panels = mostOf(jobs, [](const Job& job) { return job.plan.layout.panels(); });
  const unsigned phases = mostOf(jobs, [](const Job& job) { return job.plan.layout.phases; });
  queue.launch(phases <= kUsualPhases ? usual : largest, dim3(panels, jobs.size()),
               phases * kGroupLanes, queue.upload(jobs), results);
}

}  // namespace coldframe::gpu::panels
