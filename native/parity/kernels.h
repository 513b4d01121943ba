#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/isa.h"

namespace coldframe {
namespace parity {

/// Cells are a multiple of this long, so that no kernel has a tail.
constexpr size_t kCellAlignment = 64;
/// A kernel takes this many cells at once. Their bytes stay in registers for all the outputs.
constexpr size_t kBatchCells = 8;
constexpr int kNibbleBits = 4;
constexpr int kNibbleValues = 1 << kNibbleBits;

/// Multiplies by one constant: the products of a byte's two halves add up to the byte's.
struct Multiplier {
  uint8_t low[kNibbleValues];
  uint8_t high[kNibbleValues];
};

struct Kernels {
  /// Adds to each output its own `kBatchCells` multiples of the inputs.
  void (*addProducts)(const uint8_t* const* inputs, const Multiplier* multipliers,
                      uint8_t* const* outputs, size_t outputCount, size_t cellBytes);
  /// Computes CRC-32C.
  uint32_t (*checksum)(const uint8_t* bytes, size_t count);
};

}  // namespace parity

CF_DECLARE_KERNELS(parity::Kernels, parityKernels)

}  // namespace coldframe
