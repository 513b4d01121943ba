#include <numeric>
#include <vector>

#include "codecs/volume/cuda/codec.h"
#include "codecs/volume/cuda/kernels.h"
#include "gpu/models.h"

namespace coldframe::gpu {
namespace {

using volume::EncodePlane;

void fetchVolumePayload(Queue& queue, Slot slot, const EncodePlane& plane,
                        const VolumeEncodeJob& job) {
  const std::span<uint32_t> lengths = slot[plane.streamWords];
  const size_t words = std::accumulate(lengths.begin(), lengths.end(), size_t{0});
  if (words > 2 * plane.plan.places)
    throw DeviceError("the GPU wrote a stream of impossible length");
  if (words > plane.payload.count) {
    slot.header().declined = true;
    return;
  }
  queue.downloadToSlot(slot[plane.payload].first(words), job.payload);
}

}  // namespace

void encodeVolumes(Queue& queue, Batch slots) {
  std::vector<VolumeEncodeJob> jobs;
  eachPlaneOf<volume::EncodeOrder>(
      slots, [&](Slot slot, const EncodePlane& plane, size_t /*index*/) {
        jobs.push_back({{queue, slot, plane.input, plane.plan},
                        plane.words,
                        plane.probes,
                        queue.allocate<uint32_t>(plane.plan.places),
                        queue.allocate<uint16_t>(plane.probedCells.count),
                        queue.allocate<uint32_t>(plane.streamWords.count),
                        queue.allocate<uint16_t>(plane.payload.count),
                        plane.payload.count});
      });
  const FittedModels models =
      fitModels(queue, volume::kModelShape, modelVolumes(queue, jobs), jobs.size());
  encodeVolumeStreams(queue, jobs, models.ranges);
  eachPlaneOf<volume::EncodeOrder>(slots, [&](Slot slot, const EncodePlane& plane, size_t index) {
    queue.downloadToSlot(slot[plane.levels], models.levels + index * volume::kModelShape.cells());
    queue.downloadToSlot(slot[plane.probedCells], jobs[index].probedCells);
    queue.downloadToSlot(slot[plane.streamWords], jobs[index].streamWords);
  });
  queue.wait();

  eachPlaneOf<volume::EncodeOrder>(slots, [&](Slot slot, const EncodePlane& plane, size_t index) {
    fetchVolumePayload(queue, slot, plane, jobs[index]);
  });
}

}  // namespace coldframe::gpu
