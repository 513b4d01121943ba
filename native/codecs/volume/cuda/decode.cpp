#include <vector>

#include "codecs/volume/cuda/codec.h"
#include "codecs/volume/cuda/kernels.h"
#include "gpu/models.h"

namespace coldframe::gpu {

void decodeVolumes(Queue& queue, Batch slots) {
  using volume::DecodeOrder;
  using volume::DecodePlane;
  std::vector<std::span<Level>> models;
  eachPlaneOf<DecodeOrder>(slots, [&](Slot slot, const DecodePlane& plane, size_t /*index*/) {
    models.push_back(slot[plane.levels]);
  });
  const uint32_t* const tables = decodeTables(queue, volume::kModelShape, models);

  std::vector<VolumeDecodeJob> jobs;
  eachPlaneOf<DecodeOrder>(slots, [&](Slot slot, const DecodePlane& plane, size_t index) {
    jobs.push_back({{queue, slot, plane.input, plane.plan},
                    plane.streams,
                    tables + index * volume::kModelRows * kSlots,
                    queue.allocate<uint16_t>(plane.words.count)});
  });
  const uint32_t* const damagedStreams = decodeVolumeStreams(queue, jobs);
  eachPlaneOf<DecodeOrder>(slots, [&](Slot slot, DecodePlane& plane, size_t index) {
    queue.downloadToSlot(slot[plane.words], jobs[index].words);
    queue.downloadToSlot(std::span(&plane.damagedStreams, 1), damagedStreams + index);
  });
}

}  // namespace coldframe::gpu
