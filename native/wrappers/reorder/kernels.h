// Declares the loops that reorder and difference a chunk's bytes, which are compiled for each
// instruction set. No input may overlap its output.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/isa.h"

namespace coldframe {
namespace reorder {

/// Plane `j` holds byte `j` of each element, or byte `width - 1 - j` if they are reversed.
struct Planes {
  size_t count;
  size_t width;
  bool isReversed = false;
};

/// A row of pixels, each of `components` integers of 1, 2, 4 or 8 bytes.
struct Row {
  size_t sampleBytes;
  size_t components;
  size_t columns;
  bool bigEndian;

  size_t samples() const { return components * columns; }
  size_t bytes() const { return sampleBytes * samples(); }
};

struct Kernels {
  void (*splitPlanes)(Planes planes, const uint8_t* input, uint8_t* output);
  void (*joinPlanes)(Planes planes, const uint8_t* input, uint8_t* output);
  /// Takes each 8 bytes as a square of bits, and transposes it.
  void (*transposeBits)(uint8_t* bytes, size_t squares);
  /// Takes from each sample the same component of the pixel to its left.
  void (*subtractLeft)(Row row, const uint8_t* input, uint8_t* output);
  void (*addLeft)(Row row, const uint8_t* input, uint8_t* output);
};

}  // namespace reorder

CF_DECLARE_KERNELS(reorder::Kernels, reorderKernels)

}  // namespace coldframe
