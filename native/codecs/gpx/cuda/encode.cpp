#include <numeric>
#include <vector>

#include "codecs/gpx/cuda/codec.h"
#include "codecs/gpx/cuda/kernels.h"
#include "gpu/models.h"

namespace coldframe::gpu {
namespace {

using gpx::EncodeOrder;
using gpx::kBankCells;
using gpx::kTables;

GpxEncodeJob winnerJob(Queue& queue, Slot slot, const uint8_t* source, const FittedModels& models,
                       size_t firstTable) {
  const auto& order = slot.order<EncodeOrder>();
  const gpx::Layout& layout = order.layout;
  GpxEncodeJob job{{layout,
                    order.selection.winner,
                    source,
                    {},
                    queue.allocate<uint16_t>(layout.allSlotWords()),
                    queue.allocate<uint32_t>(layout.streams())},
                   queue.allocate<uint16_t>(layout.allSlotWords())};
  for (int bank = 0; bank < gpx::kBanks; ++bank) {
    const size_t firstCell = (firstTable + gpx::tableOf(job.representation, bank)) * kBankCells;
    job.ranges[bank] = models.ranges + firstCell;
    queue.downloadToSlot(slot[order.levels[bank]], models.levels + firstCell);
  }
  return job;
}

void fetchPayload(Queue& queue, Slot slot, const GpxEncodeJob& job) {
  const auto& order = slot.order<EncodeOrder>();
  const std::span<uint32_t> lengths = slot[order.streamWords];
  const size_t words = std::accumulate(lengths.begin(), lengths.end(), size_t{0});
  if (words > order.layout.allSlotWords())
    throw DeviceError("the GPU wrote a stream of impossible length");
  slot.header().declined = words > order.payload.count;
  if (!slot.header().declined) queue.downloadToSlot(slot[order.payload].first(words), job.payload);
}

}  // namespace

void encodeGpx(Queue& queue, Batch slots) {
  const auto tables = static_cast<unsigned>(slots.size() * kTables);
  auto* counts = queue.allocateZeroed<uint32_t>(size_t{tables} * kBankCells);
  std::vector<GpxCountJob> counted;
  for (const Slot& slot : slots) {
    const auto& order = slot.order<EncodeOrder>();
    counted.push_back({order.layout, order.candidates, queue.uploadFromSlot(slot[order.source]),
                       counts + counted.size() * kTables * kBankCells});
  }
  countGpx(queue, counted);
  const FittedModels models = fitModels(queue, gpx::kBankShape, counts, tables);
  const std::span<const ModelScore> scores = queue.download(models.scores, tables);
  queue.wait();

  std::vector<GpxEncodeJob> jobs;
  for (size_t index = 0; index < slots.size(); ++index) {
    auto& order = slots[index].order<EncodeOrder>();
    order.selection = gpx::select(order.layout, order.candidates,
                                  scores.subspan(index * kTables).first<kTables>());
    jobs.push_back(winnerJob(queue, slots[index], counted[index].source, models, index * kTables));
  }
  encodeGpxGroups(queue, jobs);
  for (size_t index = 0; index < slots.size(); ++index) {
    const Slot& slot = slots[index];
    queue.downloadToSlot(slot[slot.order<EncodeOrder>().streamWords], jobs[index].streamWords);
  }
  queue.wait();

  for (size_t index = 0; index < slots.size(); ++index)
    fetchPayload(queue, slots[index], jobs[index]);
}

}  // namespace coldframe::gpu
