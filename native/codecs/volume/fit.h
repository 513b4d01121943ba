// Chooses a plane's plan from a few of its samples, which are called probes. Only integer and IEEE
// operations in a fixed order are used, so every machine chooses the same.
#pragma once

#include <cstdint>
#include <cstring>

#include "codecs/volume/plan.h"

namespace coldframe::volume {

/// A plane is 16-bit words: every slice of the first component, then every slice of the next.
struct Plane : PlaneShape {
  const uint8_t* words;
  bool isSigned;

  int32_t signFlip() const { return isSigned ? 0 : 0x8000; }

  const uint8_t* addressOf(int32_t index) const { return words + sizeof(uint16_t) * index; }

  int16_t sampleAt(int32_t index) const {
    uint16_t word;
    std::memcpy(&word, addressOf(index), sizeof word);
    return static_cast<int16_t>(word ^ signFlip());
  }
};

/// Picks pseudo-random positions for probes. They are the same on every run.
class ProbePicker {
 public:
  /// Returns the `index`th of `count` positions below `limit`. They increase, which suits the
  /// cache.
  int32_t next(int32_t index, int32_t count, int32_t limit) {
    state_ = state_ * 1664525 + 1013904223;
    const uint64_t place = uint64_t{static_cast<uint32_t>(index)} << 16 | state_ >> 16;
    return static_cast<int32_t>(place * (uint64_t{1} << 16) / count * limit >> 32);
  }

 private:
  uint32_t state_ = 0;
};

Plan fitPlan(const Plane& plane);

}  // namespace coldframe::volume
