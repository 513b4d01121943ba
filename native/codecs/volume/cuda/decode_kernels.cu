#include "codecs/volume/cuda/panels.h"

namespace coldframe::gpu {
namespace {

using namespace panels;

using VolumeWindow = int4[volume::kWindowBytes / sizeof(int4)];
static_assert(sizeof(VolumeWindow) == kGroupLanes * sizeof(int4));

/// Reads a stream through shared memory, so that a warp waits for global memory only once in many
/// steps.
class WindowedDecoder {
 public:
  CF_LANE_FN WindowedDecoder(const uint8_t* stream, uint32_t bytes, int lanes, VolumeWindow& window)
      : rest_(stream), restBytes_(bytes), window_(window), decoder_(fill(), bytes, lanes) {}

  /// Call it before each step. A decoder that has overrun its stream reads no more.
  CF_LANE_FN cuda::GroupDecoder& forStep() {
    constexpr uint32_t kStepBytes = 2 * kGroupLanes * sizeof(uint16_t);
    const auto used = static_cast<uint32_t>(decoder_.position());
    if (used > volume::kWindowBytes - sizeof(int4) - kStepBytes && used <= restBytes_) {
      rest_ += used;
      restBytes_ -= used;
      decoder_.resumeAt(fill(), restBytes_);
    }
    return decoder_;
  }

  CF_LANE_FN bool endedCleanly() const { return decoder_.endedCleanly(); }

 private:
  CF_LANE_FN const uint8_t* fill() {
    const size_t misalignment = reinterpret_cast<uintptr_t>(rest_) % sizeof(int4);
    const int4 loaded = __ldg(reinterpret_cast<const int4*>(rest_ - misalignment) + laneInWarp());
    __syncwarp();
    window_[laneInWarp()] = loaded;
    __syncwarp();
    return reinterpret_cast<const uint8_t*>(window_) + misalignment;
  }

  const uint8_t* rest_;
  uint32_t restBytes_;
  VolumeWindow& window_;
  cuda::GroupDecoder decoder_;
};

template <int kPhases>
__global__ void __launch_bounds__(kPhases* kGroupLanes, 1)
    decodePanels(const VolumeDecodeJob* __restrict__ jobs, uint32_t* damagedStreams) {
  __shared__ VolumeWindow windows[kPhases];
  const VolumeDecodeJob& job = jobs[blockIdx.y];
  if (!hasPanel(job)) return;
  const uint32_t index = hasStream(job) ? streamOfWarp(job) : 0;
  const offload::Array<uint8_t> bytes = job.input[job.streams][index];
  WindowedDecoder decoder(job.input[bytes], bytes.count,
                          job.input[job.plan.streams][index].geometry.lanes(),
                          windows[phaseOfWarp()]);

  walkPanel(job, [&](const Walk& walk, const volume::SpecialValues& special,
                     const volume::Segment& segment) {
    const volume::Stream& stream = walk.stream();
    const int32_t columns = stream.geometry.stripColumns;
    const int32_t first = cuda::firstSamplesOf(stream, walk.turn()).parts[0];
    Turn turn = walk.startTurn();
    for (int32_t column = 0; column < columns; ++column) {
      const Shorts word = cuda::decodeStep(decoder.forStep(), job.table, special, segment, turn);
      if (column < wordOf(turn.active().rowLengths)) job.words[first + column] = wordOf(word);
    }
  });
  if (hasStream(job) && !decoder.endedCleanly() && laneInWarp() == 0) {
    atomicAdd(damagedStreams + blockIdx.y, 1U);
  }
}

}  // namespace

const uint32_t* decodeVolumeStreams(Queue& queue, std::span<const VolumeDecodeJob> jobs) {
  auto* const damagedStreams = queue.allocateZeroed<uint32_t>(jobs.size());
  launchOnPanels(queue, decodePanels<kUsualPhases>, decodePanels<volume::kMaxPhases>, jobs,
                 damagedStreams);
  return damagedStreams;
}

}  // namespace coldframe::gpu
