// Reads a stream through shared memory, so that a warp waits for global memory only once in many
// steps.
#pragma once

#include "entropy/rans.h"

namespace coldframe::gpu {

/// A step takes at most `kTakesPerStep` words in each lane. `kWindowBytes` must be readable after
/// the stream's end.
template <uint32_t kWindowBytes, uint32_t kTakesPerStep>
class WindowedDecoder {
 public:
  static constexpr int kLoads = kWindowBytes / sizeof(int4) / kGroupLanes;
  /// Each warp has one of these in shared memory.
  using Window = int4[kLoads][kGroupLanes];
  static_assert(sizeof(Window) == kWindowBytes);

  CF_LANE_FN WindowedDecoder(const uint8_t* stream, uint32_t bytes, int lanes, Window& window)
      : rest_(stream), restBytes_(bytes), window_(window), decoder_(fill(), bytes, lanes) {}

  /// Call it before each step. A decoder that has overrun its stream reads no more.
  CF_LANE_FN cuda::GroupDecoder& forStep() {
    constexpr uint32_t kStepBytes = kTakesPerStep * kGroupLanes * sizeof(uint16_t);
    const auto used = static_cast<uint32_t>(decoder_.position());
    if (used > kWindowBytes - sizeof(int4) - kStepBytes && used <= restBytes_) {
      rest_ += used;
      restBytes_ -= used;
      decoder_.resumeAt(fill(), restBytes_);
    }
    return decoder_;
  }

  CF_LANE_FN bool endedCleanly() const { return decoder_.endedCleanly(); }

 private:
  CF_LANE_FN const uint8_t* fill() {
    const int lane = cuda::part::firstLane(0);
    const size_t misalignment = reinterpret_cast<uintptr_t>(rest_) % sizeof(int4);
    const int4* const source = reinterpret_cast<const int4*>(rest_ - misalignment) + lane;
    int4 loaded[kLoads];
    CF_UNROLL for (int i = 0; i < kLoads; ++i) loaded[i] = __ldg(source + i * kGroupLanes);
    __syncwarp();
    CF_UNROLL for (int i = 0; i < kLoads; ++i) window_[i][lane] = loaded[i];
    __syncwarp();
    return reinterpret_cast<const uint8_t*>(window_) + misalignment;
  }

  const uint8_t* rest_;
  uint32_t restBytes_;
  Window& window_;
  cuda::GroupDecoder decoder_;
};

}  // namespace coldframe::gpu
