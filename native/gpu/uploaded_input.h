// The arrays that a card reads lie together in a slot, so one copy brings them all.
#pragma once

#include "common/portability.h"
#include "gpu/queue.h"
#include "offload/slot.h"

namespace coldframe::gpu {

class UploadedInput {
 public:
  UploadedInput(Queue& queue, offload::Slot slot, offload::Array<uint8_t> input)
      : start_(queue.uploadFromSlot(slot[input])), offset_(input.offset) {}

  /// Returns where an array within the input lies on the device.
  template <class T>
  CF_HOST_DEVICE const T* operator[](offload::Array<T> array) const {
    return reinterpret_cast<const T*>(start_ + (array.offset - offset_));
  }

 private:
  const uint8_t* start_;
  uint32_t offset_;
};

}  // namespace coldframe::gpu
