// The volume codec: slices of rows of pixels, in any sample type of whole bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/bytes.h"
#include "core/samples/sample_type.h"
#include "core/volume/kernels.h"

namespace coldframe::volume {

constexpr size_t kMaxBlockBytes = size_t{8} << 20;

struct Shape {
  SampleType type;
  uint32_t columns;
  uint32_t rows;
  uint32_t components;
};

struct Encoded {
  /// Valid until this thread encodes again.
  Bytes body;
  size_t modelBytes;
  size_t payloadBytes;
};

/// `source` is whole rows. It is cut into as many equal parts as `costs` has places, which may be
/// none, and each place gets an estimate of its part's bits.
Encoded encode(const Shape& shape, Bytes source, std::span<double> costs = {},
               const Kernels& kernels = volumeKernels());

/// Fills `output` or throws MalformedFrame.
void decode(Bytes body, MutableBytes output, const Kernels& kernels = volumeKernels());

}  // namespace coldframe::volume
