// The arrays that a card reads lie together at the start of a slot, so one copy brings them all.
#pragma once

#include "codecs/waveform/card_plans.h"
#include "codecs/waveform/cuda/kernels.h"

namespace coldframe::gpu {

class UploadedInput {
 public:
  UploadedInput(Queue& queue, MutableBytes input) : start_(queue.uploadFromSlot(input)) {}

  /// Returns where the array lies on the device.
  template <class T>
  const T* operator[](offload::Array<T> array) const {
    return reinterpret_cast<const T*>(start_ + array.offset);
  }

  WaveformPlans operator[](const waveform::StagedPlans& plans) const {
    return {(*this)[plans.channels], (*this)[plans.stages], (*this)[plans.terms]};
  }

 private:
  const uint8_t* start_;
};

}  // namespace coldframe::gpu
