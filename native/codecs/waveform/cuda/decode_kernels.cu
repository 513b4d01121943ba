// In every grid, y is the job.
#include "codecs/waveform/cuda/chunk_predictor.h"
#include "codecs/waveform/cuda/kernels.h"
#include "gpu/windowed_decoder.h"

namespace coldframe::gpu {
namespace {

using namespace cuda;
using namespace cuda::wave;

/// There is one for each scheduler of a multiprocessor. They share a table, and so the cache.
constexpr unsigned kStreamWarps = 4;
constexpr unsigned kStreamThreads = kStreamWarps * kGroupLanes;
constexpr unsigned kTeamThreads = kTeamWarps * kGroupLanes;
constexpr int kOutputWarps = 16;
constexpr unsigned kOutputThreads = kOutputWarps * kGroupLanes;

CF_LANE_FN int warpInBlock() { return static_cast<int>(threadIdx.x / kGroupLanes); }

using WaveformDecoder = WindowedDecoder<kStreamWindowBytes, kPutsPerStep>;

/// This runs with a warp for each stream, and writes the residuals.
__global__ void __launch_bounds__(kStreamThreads, 1) decodeStreams(const WaveformDecodeJob* jobs) {
  __shared__ WaveformDecoder::Window windows[kStreamWarps];
  const WaveformDecodeJob job = jobs[blockIdx.y];
  const unsigned index = blockIdx.x * kStreamWarps + warpInBlock();
  if (index >= job.streamCount) return;
  const CardStream stream = job.streams[index];
  WaveformDecoder decoder(job.payload + stream.firstByte, stream.bytes, kGroupLanes,
                          windows[warpInBlock()]);
  for (int number = stream.channels.first; number < stream.channels.end; ++number) {
    const CardChannel channel = job.plans.channels[number];
    int32_t* row = job.planes + channel.row * kGroupLanes;
    for (int stage = channel.firstStage; stage < channel.endStage; ++stage) {
      const CardStage& present = job.plans.stages[stage];
      ResidualScale scale(present.meanExponent);
      for (int left = present.end - present.begin; left > 0; --left, row += kGroupLanes) {
        store(row, decodeResidual(decoder.forStep(), job.table, scale));
      }
    }
  }
  const bool endedCleanly = decoder.endedCleanly();
  if (!endedCleanly && part::firstLane(0) == 0) atomicAdd(job.faults, 1U);
}

/// Decodes those steps of the chunk from `first` on that belong to the stage. `total` is the
/// running sum of differences.
CF_LANE_FN void predictChunk(const WaveformDecodeJob& job, const CardChannel& channel,
                             const CardStage& stage, int first, Lanes& total) {
  int16_t* const history = job.history + (channel.historyRow + first) * kGroupLanes;
  ChunkPredictor predictor(stage, job.plans.terms, history);
  int32_t* const plane = job.planes + channel.row * kGroupLanes;
  const int begin = stage.begin - first;
  const int end = stage.end - first;
  const int historyShift = channel.historyShift;
  Lanes residuals[kChunkSteps];
  CF_UNROLL for (int i = 0; i < kChunkSteps; ++i) {
    residuals[i] = i >= begin && i < end ? load(plane + (first + i) * kGroupLanes) : 0;
  }
  CF_UNROLL for (int i = 0; i < kChunkSteps; ++i) {
    if (i < begin || i >= end) continue;
    const Lanes difference = residuals[i] + predictor.at(i);
    predictor.setHistory(i, historyOf(difference, historyShift));
    store(history + i * kGroupLanes, predictor.history(i));
    total += difference;
    store(plane + (first + i) * kGroupLanes, total);
  }
}

/// This runs with a block of threads for each team, and turns the residuals into running sums.
__global__ void __launch_bounds__(kTeamThreads) predictChannels(const WaveformDecodeJob* jobs) {
  const WaveformDecodeJob& job = jobs[blockIdx.y];
  if (blockIdx.x >= job.teamCount) return;
  const Team team = job.teams[blockIdx.x];
  int number = team.channels.first + warpInBlock();
  Lanes total = 0;
  for (int round = 0; round < team.rounds; ++round) {
    if (number < team.channels.end) {
      const CardChannel& channel = job.plans.channels[number];
      const int first = round * kChunkSteps - channel.delay;
      for (int index = channel.firstStage; index < channel.endStage; ++index) {
        const CardStage& stage = job.plans.stages[index];
        if (stage.begin < first + kChunkSteps && stage.end > first)
          predictChunk(job, channel, stage, first, total);
      }
      if (first + kChunkSteps >= channel.steps) {
        number += kTeamWarps;
        total = 0;
      }
    }
    __syncthreads();
  }
}

CF_LANE_FN void storeSample(const RecordFormat& format, uint8_t* samples, uint32_t place,
                            uint32_t value) {
  const int bytes = format.sampleBytes;
  if (bytes == sizeof(uint16_t) && !format.bigEndian) {
    reinterpret_cast<uint16_t*>(samples)[place] = static_cast<uint16_t>(value);
  } else if (bytes == sizeof(uint32_t) && !format.bigEndian) {
    reinterpret_cast<uint32_t*>(samples)[place] = value;
  } else {
    for (int i = 0; i < bytes; ++i) {
      samples[place * bytes + (format.bigEndian ? bytes - 1 - i : i)] =
          static_cast<uint8_t>(value >> 8 * i);
    }
  }
}

CF_LANE_FN uint32_t sumAt(const WaveformDecodeJob& job, const ChannelOutput& output, int step) {
  if (output.row == kNoRow) return 0;
  return __ldg(job.planes + (output.row + step) * kGroupLanes + part::firstLane(0));
}

/// Returns the sum of the values of the lanes before this one.
CF_LANE_FN uint32_t sumOfEarlierLanes(uint32_t value) {
  uint32_t total = value;
  CF_UNROLL for (int distance = 1; distance < kGroupLanes; distance *= 2) {
    const uint32_t earlier = __shfl_up_sync(part::kWholeWarp, total, distance);
    if (part::firstLane(0) >= distance) total += earlier;
  }
  return total - value;
}

/// This runs with a block of threads for each channel. It joins the lanes, undoes the gap map and
/// puts each sample in its place.
__global__ void __launch_bounds__(kOutputThreads) writeSamples(const WaveformDecodeJob* jobs) {
  const WaveformDecodeJob job = jobs[blockIdx.y];
  if (blockIdx.x >= job.outputCount) return;
  const ChannelOutput output = job.outputs[blockIdx.x];
  const uint32_t start =
      output.firstValue + sumOfEarlierLanes(sumAt(job, output, output.steps - 1));
  bool malformed = false;
  for (int step = warpInBlock(); step < output.steps; step += kOutputWarps) {
    const uint32_t sample = part::firstLane(0) * output.steps + step;
    if (sample >= output.samples) break;
    uint32_t value = output.origin + output.step * (start + sumAt(job, output, step));
    if (value < output.rankCount) {
      value = __ldg(job.ranks + output.firstRank + value);
    } else if (output.rankCount > 0) {
      malformed = true;
    }
    const uint32_t time = output.firstSample + sample;
    const uint32_t record = time / output.samplesPerRecord;
    storeSample(
        job.format, job.samples,
        record * job.format.samplesPerRecord + output.offset + time % output.samplesPerRecord,
        value);
  }
  if (malformed) atomicAdd(job.faults, 1U);
}

}  // namespace

void decodeWaveformSamples(Queue& queue, std::span<const WaveformDecodeJob> jobs) {
  using Job = WaveformDecodeJob;
  const Job* onDevice = queue.upload(jobs);
  queue.launch(decodeStreams, waveformGrid(jobs, &Job::streamCount, kStreamWarps), kStreamThreads,
               onDevice);
  queue.launch(predictChannels, waveformGrid(jobs, &Job::teamCount), kTeamThreads, onDevice);
  queue.launch(writeSamples, waveformGrid(jobs, &Job::outputCount), kOutputThreads, onDevice);
}

}  // namespace coldframe::gpu
