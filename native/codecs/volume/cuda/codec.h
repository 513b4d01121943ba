// Runs the volume codec's slots on a card.
#pragma once

#include "codecs/volume/offload.h"
#include "gpu/codec.h"

namespace coldframe::gpu {

void encodeVolumes(Queue& queue, Batch slots);
void decodeVolumes(Queue& queue, Batch slots);

/// Calls `visit(slot, plane, its index in the batch)` for each plane.
template <class Order, class Visit>
void eachPlaneOf(Batch slots, const Visit& visit) {
  size_t index = 0;
  for (const Slot& slot : slots) {
    for (auto& plane : planesOf(slot.order<Order>())) visit(slot, plane, index++);
  }
}

/// The costs of `parts` parts are estimated too.
std::unique_ptr<Specimen> volumeSpecimen(const volume::Shape& shape, ByteVector source,
                                         size_t parts = 0);

}  // namespace coldframe::gpu
