// The volume codec on the CPU: slices of rows of pixels, in any sample type of whole bytes.
#pragma once

#include <cstddef>
#include <span>

#include "core/volume/frame.h"

namespace coldframe::volume {

struct Encoded {
  Bytes body;
  size_t modelBytes;
};

/// `source` is whole rows. It is cut into as many equal parts as `costs` has places, which may be
/// none, and each place gets an estimate of its part's bits. The body lasts until this thread
/// encodes again.
Encoded encode(const Shape& shape, Bytes source, std::span<double> costs = {});

/// Fills `output` or throws MalformedFrame.
void decode(Bytes body, MutableBytes output);

}  // namespace coldframe::volume
