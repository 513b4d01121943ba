#include <vector>

#include "codecs/gpx/cuda/codec.h"
#include "codecs/gpx/cuda/kernels.h"
#include "gpu/models.h"

namespace coldframe::gpu {

void decodeGpx(Queue& queue, Batch slots) {
  constexpr size_t kTableEntries = size_t{gpx::kBankRows} * kSlots;
  std::vector<std::span<Level>> models;
  for (const Slot& slot : slots) {
    for (const auto& levels : slot.order<gpx::DecodeOrder>().levels) models.push_back(slot[levels]);
  }
  const uint32_t* tables = decodeTables(queue, gpx::kBankShape, models);

  std::vector<gpx::GpuDecodeJob> jobs;
  for (const Slot& slot : slots) {
    const auto& order = slot.order<gpx::DecodeOrder>();
    jobs.push_back({order.layout, order.representation, tables, tables + kTableEntries,
                    queue.uploadFromSlot(slot[order.firstWords]),
                    queue.uploadFromSlot(slot[order.payload]),
                    queue.uploadFromSlot(slot[order.streamStarts]),
                    queue.allocate<uint8_t>(order.words.count)});
    tables += gpx::kBanks * kTableEntries;
  }
  const uint32_t* faults = decodeGpxGroups(queue, jobs);
  for (size_t index = 0; index < slots.size(); ++index) {
    auto& order = slots[index].order<gpx::DecodeOrder>();
    queue.downloadToSlot(slots[index][order.words], jobs[index].output);
    queue.downloadToSlot(std::span(&order.malformedGroups, 1), faults + index);
  }
}

}  // namespace coldframe::gpu
