#include <numeric>
#include <vector>

#include "codecs/waveform/cuda/codec.h"
#include "codecs/waveform/cuda/kernels.h"
#include "gpu/models.h"

namespace coldframe::gpu {
namespace {

using waveform::EncodeOrder;
using waveform::kModelShape;

WaveformEncodeJob encodeJobOf(Queue& queue, Slot slot, uint32_t* cells) {
  const auto& order = slot.order<EncodeOrder>();
  const UploadedInput input(queue, slot, order.input);
  auto* packed = queue.allocate<int32_t>(order.packedCount());
  return {.plans = plansIn(input, order.plans),
          .channelCount = order.plans.channels.count,
          .history = input[order.history],
          .wideDifferences = input[order.wideDifferences],
          .runs = input[order.runs],
          .runCount = order.runs.count,
          .codes = {packed, queue.allocate<uint16_t>(order.plans.places())},
          .cells = cells,
          .scratch = queue.allocate<uint16_t>(order.scratchWords()),
          .streamWords = queue.allocate<uint32_t>(order.runs.count),
          .payload = reinterpret_cast<uint16_t*>(packed),
          .payloadWords = order.payload.count};
}

void fetchStreams(Queue& queue, Slot slot, const WaveformEncodeJob& job) {
  const auto& order = slot.order<EncodeOrder>();
  const std::span<uint32_t> lengths = slot[order.streamWords];
  const size_t words = std::accumulate(lengths.begin(), lengths.end(), size_t{0});
  if (words > order.scratchWords())
    throw DeviceError("the GPU wrote a stream of impossible length");
  slot.header().declined = words > order.payload.count;
  if (!slot.header().declined) queue.downloadToSlot(slot[order.payload].first(words), job.payload);
}

}  // namespace

void encodeWaveform(Queue& queue, Batch slots) {
  constexpr size_t kCells = kModelShape.cells();
  auto* cells = queue.allocateZeroed<uint32_t>(slots.size() * kCells);
  std::vector<WaveformEncodeJob> jobs;
  for (const Slot& slot : slots)
    jobs.push_back(encodeJobOf(queue, slot, cells + jobs.size() * kCells));
  tokeniseWaveforms(queue, jobs);
  const FittedModels models = fitModels(queue, kModelShape, cells, slots.size());
  encodeWaveformStreams(queue, jobs);
  for (size_t index = 0; index < slots.size(); ++index) {
    const Slot& slot = slots[index];
    const auto& order = slot.order<EncodeOrder>();
    queue.downloadToSlot(slot[order.levels], models.levels + index * kCells);
    queue.downloadToSlot(slot[order.streamWords], jobs[index].streamWords);
  }
  queue.wait();

  for (size_t index = 0; index < slots.size(); ++index)
    fetchStreams(queue, slots[index], jobs[index]);
}

}  // namespace coldframe::gpu
