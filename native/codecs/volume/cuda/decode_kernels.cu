#include "codecs/volume/cuda/panels.h"
#include "gpu/windowed_decoder.h"

namespace coldframe::gpu {
namespace {

using namespace panels;

/// A step takes a symbol and its raw bits.
using VolumeDecoder = WindowedDecoder<volume::kWindowBytes, 2>;

template <int kPhases>
__global__ void __launch_bounds__(kPhases* kGroupLanes, 1)
    decodePanels(const VolumeDecodeJob* __restrict__ jobs, uint32_t* damagedStreams) {
  __shared__ VolumeDecoder::Window windows[kPhases];
  const VolumeDecodeJob& job = jobs[blockIdx.y];
  if (!hasPanel(job)) return;
  const uint32_t index = hasStream(job) ? streamOfWarp(job) : 0;
  const offload::Array<uint8_t> bytes = job.input[job.streams][index];
  VolumeDecoder decoder(job.input[bytes], bytes.count,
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
