// Encodes and decodes volumes on the CPU. A volume is slices of rows of pixels, in any sample type
// of whole bytes.
#pragma once

#include <cstddef>
#include <span>

#include "codecs/volume/frame.h"

namespace coldframe::volume {

struct Encoded {
  Bytes body;
  size_t modelBytes;
};

/// `source` must be whole rows. If `costs` is not empty, the source is cut into that many equal
/// parts, and each element gets an estimate of its part's bits. The body is valid until this thread
/// encodes again.
Encoded encode(const Shape& shape, Bytes source, std::span<double> costs = {});

/// Fills `output` or throws MalformedFrame.
void decode(Bytes body, MutableBytes output, int version = kVersion);

}  // namespace coldframe::volume
