#include <vector>

#include "codecs/waveform/cuda/codec.h"
#include "codecs/waveform/cuda/kernels.h"
#include "gpu/models.h"

namespace coldframe::gpu {
namespace {

using waveform::DecodeOrder;

WaveformDecodeJob decodeJobOf(Queue& queue, Slot slot, const uint32_t* table, uint32_t* faults) {
  const auto& order = slot.order<DecodeOrder>();
  const UploadedInput input(queue, slot, order.input);
  return {.plans = plansIn(input, order.plans),
          .streams = input[order.streams],
          .streamCount = order.streams.count,
          .payload = input[order.payload],
          .table = table,
          .teams = input[order.teams],
          .teamCount = order.teams.count,
          .outputs = input[order.outputs],
          .outputCount = order.outputs.count,
          .ranks = input[order.ranks],
          .format = order.format,
          .history = queue.allocateZeroed<int16_t>(order.historyPlaces),
          .planes = queue.allocate<int32_t>(order.plans.places()),
          // No kernel writes the places of the opaque channels.
          .samples = queue.allocateZeroed<uint8_t>(order.samples.count),
          .faults = faults};
}

}  // namespace

void decodeWaveform(Queue& queue, Batch slots) {
  constexpr size_t kTableEntries = size_t{waveform::kRows} * kSlots;
  std::vector<std::span<Level>> models;
  for (const Slot& slot : slots) models.push_back(slot[slot.order<DecodeOrder>().levels]);
  const uint32_t* tables = decodeTables(queue, waveform::kModelShape, models);
  auto* faults = queue.allocateZeroed<uint32_t>(slots.size());

  std::vector<WaveformDecodeJob> jobs;
  for (size_t index = 0; index < slots.size(); ++index)
    jobs.push_back(
        decodeJobOf(queue, slots[index], tables + index * kTableEntries, faults + index));
  decodeWaveformSamples(queue, jobs);
  for (size_t index = 0; index < slots.size(); ++index) {
    auto& order = slots[index].order<DecodeOrder>();
    queue.downloadToSlot(slots[index][order.samples], jobs[index].samples);
    queue.downloadToSlot(std::span(&order.faults, 1), faults + index);
  }
}

}  // namespace coldframe::gpu
