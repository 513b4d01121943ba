// In every grid, y is the job.
#include "codecs/waveform/cuda/chunk_predictor.h"
#include "codecs/waveform/cuda/kernels.h"

namespace coldframe::gpu {
namespace {

using namespace cuda;
using namespace cuda::wave;

/// There is one for each scheduler of a multiprocessor.
constexpr unsigned kWarps = 4;
constexpr unsigned kThreads = kWarps * kGroupLanes;
constexpr unsigned kGatherThreads = 512;

CF_LANE_FN unsigned warpInRow() { return blockIdx.x * kWarps + threadIdx.x / kGroupLanes; }

CF_LANE_FN void tokeniseStage(const WaveformEncodeJob& job, const CardChannel& channel,
                              const CardStage& stage, uint32_t* counts) {
  ResidualScale scale(stage.meanExponent);
  const int end = stage.end;
  for (int first = stage.begin; first < end; first += kChunkSteps) {
    const ChunkPredictor predictor(stage, job.plans.terms,
                                   job.history + (channel.historyRow + first) * kGroupLanes);
    Lanes differences[kChunkSteps];
    CF_UNROLL for (int i = 0; i < kChunkSteps; ++i) {
      differences[i] = predictor.history(i);
      if (channel.wideRow != kNoRow && first + i < end)
        differences[i] = load(job.wideDifferences + (channel.wideRow + first + i) * kGroupLanes);
    }
    CF_UNROLL for (int i = 0; i < kChunkSteps; ++i) {
      if (first + i == end) break;
      const Codes target = job.codes.atStep(channel.row + first + i);
      increment(counts, tokeniseStep(differences[i] - predictor.at(i), scale, target));
    }
  }
}

/// This runs with a warp for each channel.
__global__ void __launch_bounds__(kThreads) tokeniseChannels(const WaveformEncodeJob* jobs) {
  // Cells are counted in shared memory first, or all the warps would contend for the same few
  // counters.
  constexpr unsigned kCells = kRows * kTokens;
  __shared__ uint32_t counts[kCells];
  const WaveformEncodeJob job = jobs[blockIdx.y];
  for (unsigned cell = threadIdx.x; cell < kCells; cell += kThreads) counts[cell] = 0;
  __syncthreads();
  if (warpInRow() < job.channelCount) {
    const CardChannel channel = job.plans.channels[warpInRow()];
    for (int index = channel.firstStage; index < channel.endStage; ++index)
      tokeniseStage(job, channel, job.plans.stages[index], counts);
  }
  __syncthreads();
  for (unsigned cell = threadIdx.x; cell < kCells; cell += kThreads) {
    if (counts[cell] != 0) atomicAdd(job.cells + cell, counts[cell]);
  }
}

CF_LANE_FN uint16_t* endOfStream(const WaveformEncodeJob& job, unsigned stream) {
  const CodedRun run = job.runs[stream];
  return job.scratch + streamCapacity(kPutsPerStep * (run.firstRow + run.rows)) +
         stream * streamCapacity(0);
}

/// Returns where this thread's code lies, `back` steps before `end`. The first stands in for any
/// before it.
CF_LANE_FN int placeBefore(int end, int back) {
  return (back < end ? end - 1 - back : 0) * kGroupLanes + part::firstLane(0);
}

/// This runs with a warp for each stream. It loads a chunk's codes while it codes the chunk after.
__global__ void __launch_bounds__(kThreads) encodeStreams(const WaveformEncodeJob* jobs) {
  const WaveformEncodeJob job = jobs[blockIdx.y];
  const unsigned stream = warpInRow();
  if (stream >= job.runCount) return;
  const CodedRun run = job.runs[stream];
  const Codes codes = job.codes.atStep(run.firstRow);
  uint16_t* const streamEnd = endOfStream(job, stream);
  GroupEncoder encoder(streamEnd);

  int32_t ahead[kChunkSteps];
  CF_UNROLL for (int i = 0; i < kChunkSteps; ++i) ahead[i] =
      __ldg(codes.packed + placeBefore(run.rows, i));
  for (int end = run.rows; end > 0; end -= kChunkSteps) {
    int32_t packed[kChunkSteps];
    int32_t ranges[kChunkSteps];
    int32_t highBits[kChunkSteps];
    CF_UNROLL for (int i = 0; i < kChunkSteps; ++i) {
      packed[i] = ahead[i];
      ranges[i] = static_cast<int32_t>(__ldg(job.cells + (packed[i] & kCellMask)));
      const bool hasHighBits = rawCountOf(packed[i]).parts[0] > kMaxRawBits;
      highBits[i] = hasHighBits ? __ldg(codes.highBits + placeBefore(end, i)) : 0;
    }
    CF_UNROLL for (int i = 0; i < kChunkSteps; ++i) {
      ahead[i] = __ldg(codes.packed + placeBefore(end, kChunkSteps + i));
    }
    CF_UNROLL for (int i = 0; i < kChunkSteps; ++i) {
      if (i == end) break;
      putRawBits(encoder, packed[i], [&] { return Lanes(highBits[i]); });
      encoder.putRanges(ranges[i]);
    }
  }
  const uint16_t* start = encoder.finish();
  if (part::firstLane(0) == 0) job.streamWords[stream] = static_cast<uint32_t>(streamEnd - start);
}

/// This runs with a block of threads for each stream.
__global__ void __launch_bounds__(kGatherThreads) gatherStreams(const WaveformEncodeJob* jobs) {
  const WaveformEncodeJob job = jobs[blockIdx.y];
  if (blockIdx.x >= job.runCount) return;
  uint32_t offset = 0;
  for (unsigned earlier = 0; earlier < blockIdx.x; ++earlier) offset += job.streamWords[earlier];
  const uint32_t words = job.streamWords[blockIdx.x];
  if (offset + words > job.payloadWords) return;
  const uint16_t* source = endOfStream(job, blockIdx.x) - words;
  for (uint32_t at = threadIdx.x; at < words; at += kGatherThreads)
    job.payload[offset + at] = __ldg(source + at);
}

}  // namespace

void tokeniseWaveforms(Queue& queue, std::span<const WaveformEncodeJob> jobs) {
  queue.launch(tokeniseChannels, waveformGrid(jobs, &WaveformEncodeJob::channelCount, kWarps),
               kThreads, queue.upload(jobs));
}

void encodeWaveformStreams(Queue& queue, std::span<const WaveformEncodeJob> jobs) {
  const WaveformEncodeJob* onDevice = queue.upload(jobs);
  constexpr auto kRuns = &WaveformEncodeJob::runCount;
  queue.launch(encodeStreams, waveformGrid(jobs, kRuns, kWarps), kThreads, onDevice);
  queue.launch(gatherStreams, waveformGrid(jobs, kRuns), kGatherThreads, onDevice);
}

}  // namespace coldframe::gpu
