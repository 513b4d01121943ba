// Copies a box between arrays of bytes that have any number of axes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "common/bytes.h"

namespace coldframe::chunks {

/// Each has a number for each axis, the slowest first. The last axis counts bytes.
using Axes = std::span<const uint32_t>;

constexpr size_t kMaxAxes = 33;

/// This is an array's sizes, and the corner at which the box lies in it.
struct Placing {
  Axes sizes;
  Axes corner;
};

/// Throws unless the box lies inside both arrays, and those inside their memory.
void copyBox(Bytes source, Placing from, MutableBytes target, Placing to, Axes extent);

}  // namespace coldframe::chunks
