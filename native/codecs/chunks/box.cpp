#include "codecs/chunks/box.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace coldframe::chunks {
namespace {

struct Strides {
  std::array<size_t, kMaxAxes> steps{};
  size_t start = 0;
};

Strides stridesOf(Placing placing, Axes extent, size_t bytes) {
  requireArgument(placing.sizes.size() == extent.size() && placing.corner.size() == extent.size(),
                  "a box and its array differ in their axes");
  Strides strides;
  size_t step = 1;
  for (size_t axis = extent.size(); axis-- > 0;) {
    const size_t size = placing.sizes[axis];
    requireArgument(size_t{placing.corner[axis]} + extent[axis] <= size && size <= bytes / step,
                    "a box lies outside its array");
    strides.steps[axis] = step;
    strides.start += placing.corner[axis] * step;
    step *= size;
  }
  return strides;
}

struct Rows {
  const uint8_t* source;
  size_t sourceStep;
  uint8_t* target;
  size_t targetStep;
  size_t count;

  [[gnu::always_inline]] void copy(size_t bytes) const {
    for (size_t row = 0; row < count; ++row) {
      std::memcpy(target + row * targetStep, source + row * sourceStep, bytes);
    }
  }
};

/// A recording may have a chunk for each channel, and so rows of one sample.
void copyRows(const Rows& rows, size_t bytes) {
  switch (bytes) {
    case 2:
      return rows.copy(2);
    case 4:
      return rows.copy(4);
    case 8:
      return rows.copy(8);
    default:
      return rows.copy(bytes);
  }
}

void copyFromAxis(size_t axis, Axes extent, const uint8_t* source, const Strides& from,
                  uint8_t* target, const Strides& to) {
  if (axis + 2 == extent.size()) {
    return copyRows({source, from.steps[axis], target, to.steps[axis], extent[axis]},
                    extent.back());
  }
  for (size_t index = 0; index < extent[axis]; ++index) {
    copyFromAxis(axis + 1, extent, source + index * from.steps[axis], from,
                 target + index * to.steps[axis], to);
  }
}

}  // namespace

void copyBox(Bytes source, Placing from, MutableBytes target, Placing to, Axes extent) {
  requireArgument(!extent.empty() && extent.size() <= kMaxAxes, "a box has too many axes, or none");
  if (std::ranges::count(extent, 0U) != 0) return;
  const Strides in = stridesOf(from, extent, source.size());
  const Strides out = stridesOf(to, extent, target.size());
  if (extent.size() == 1) {
    std::memcpy(target.data() + out.start, source.data() + in.start, extent[0]);
  } else {
    copyFromAxis(0, extent, source.data() + in.start, in, target.data() + out.start, out);
  }
}

}  // namespace coldframe::chunks
