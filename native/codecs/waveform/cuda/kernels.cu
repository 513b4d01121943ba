// Every block of threads is one warp, and does one job.
#include "codecs/waveform/cuda/kernels.h"
#include "codecs/waveform/lane_coder.h"

namespace coldframe::gpu {
namespace {

namespace warp = cuda::wave;

__global__ void __launch_bounds__(kGroupLanes) writeHistories(const WaveformChannelJob* jobs) {
  const WaveformChannelJob& job = jobs[blockIdx.x];
  warp::writeHistory(job.differences, job.history, job.channel, job.plan.historyShift);
}

__global__ void __launch_bounds__(kGroupLanes) tokeniseChannels(const WaveformChannelJob* jobs) {
  const WaveformChannelJob& job = jobs[blockIdx.x];
  if (job.plan.stageCount == 0) return;
  warp::tokeniseChannel(job.plan, job.history, job.channel, job.differences, job.codes,
                        [](int /*step*/) {});

  // Cells are counted in shared memory first, or all the warps would contend for the same few
  // counters.
  constexpr unsigned kCells = waveform::kRows * waveform::kTokens;
  __shared__ uint32_t counts[kCells];
  for (unsigned cell = threadIdx.x; cell < kCells; cell += kGroupLanes) counts[cell] = 0;
  __syncthreads();
  for (int step = 0; step < job.history.steps; ++step) {
    cuda::increment(counts, cuda::load(job.codes.atStep(step).packed) & warp::kCellMask);
  }
  __syncthreads();
  for (unsigned cell = threadIdx.x; cell < kCells; cell += kGroupLanes) {
    if (counts[cell] != 0) atomicAdd(job.counts + cell, counts[cell]);
  }
}

__global__ void __launch_bounds__(kGroupLanes)
    encodeStreams(const WaveformStreamJob* jobs, uint32_t* words) {
  const WaveformStreamJob job = jobs[blockIdx.x];
  const uint16_t* start = warp::encodeCodes(job.codes, job.steps, job.ranges, job.end);
  if (threadIdx.x == 0) words[blockIdx.x] = static_cast<uint32_t>(job.end - start);
}

__global__ void __launch_bounds__(kGroupLanes)
    decodeStreams(const WaveformDecodeJob* jobs, uint32_t* clean) {
  const WaveformDecodeJob job = jobs[blockIdx.x];
  cuda::GroupDecoder decoder(job.stream, job.streamBytes);
  int32_t* sums = job.sums;
  for (int channel = 0; channel < job.channels; ++channel) {
    warp::decodeChannel(job.plans[channel], job.history, channel, job.table, decoder, sums);
    sums += job.history.steps * kGroupLanes;
  }
  const bool endedCleanly = decoder.endedCleanly();
  if (threadIdx.x == 0) clean[blockIdx.x] = endedCleanly ? 1 : 0;
}

template <class Job>
const uint32_t* answerEach(Queue& queue, void (*kernel)(const Job*, uint32_t*),
                           std::span<const Job> jobs) {
  auto* answers = queue.allocate<uint32_t>(jobs.size());
  queue.launch(kernel, static_cast<unsigned>(jobs.size()), kGroupLanes, queue.upload(jobs),
               answers);
  return answers;
}

}  // namespace

void tokeniseWaveform(Queue& queue, std::span<const WaveformChannelJob> jobs) {
  const WaveformChannelJob* onDevice = queue.upload(jobs);
  for (const auto kernel : {writeHistories, tokeniseChannels}) {
    queue.launch(kernel, static_cast<unsigned>(jobs.size()), kGroupLanes, onDevice);
  }
}

const uint32_t* encodeWaveformStreams(Queue& queue, std::span<const WaveformStreamJob> jobs) {
  return answerEach(queue, encodeStreams, jobs);
}

const uint32_t* decodeWaveformStreams(Queue& queue, std::span<const WaveformDecodeJob> jobs) {
  return answerEach(queue, decodeStreams, jobs);
}

}  // namespace coldframe::gpu
