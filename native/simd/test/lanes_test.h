#pragma once

#include <cstdint>
#include <vector>

#include "entropy/model.h"
#include "simd/isa.h"

namespace coldframe {

/// Describes one step of a group: a symbol in each lane below `activeLanes`, then raw bits.
struct TestStep {
  int32_t activeLanes;
  uint16_t rows[kGroupLanes];
  uint8_t symbols[kGroupLanes];
  uint8_t bitCounts[kGroupLanes];
  uint16_t bits[kGroupLanes];

  bool operator==(const TestStep&) const = default;
};

struct LaneTestKernels {
  /// Checks each operation on 32 pairs against plain arithmetic.
  void (*checkOperations)(const int32_t* a, const int32_t* b);
  std::vector<uint8_t> (*encode)(const Model& model, const std::vector<TestStep>& steps, int lanes);
  /// Fills in the symbols and bits, and returns whether the stream ended cleanly.
  bool (*decode)(const uint32_t* table, Bytes stream, std::vector<TestStep>& steps, int lanes);
};

CF_DECLARE_KERNELS(LaneTestKernels, laneTestKernels)

}  // namespace coldframe
