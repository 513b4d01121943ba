// Turns a square of 32-bit values over, in registers.
#pragma once

#include <utility>

#include "core/lanes.h"

namespace coldframe::CF_ISA {

using Square = part::Ints[part::kLanes];

/// Takes elements from `a` and `b` in turn, starting at `kFrom`.
template <int kFrom, int... kIndexes>
CF_LANE_FN part::Ints zip(part::Ints a, part::Ints b, std::integer_sequence<int, kIndexes...>) {
  return __builtin_shufflevector(a, b, (kFrom + kIndexes / 2 + kIndexes % 2 * part::kLanes)...);
}

CF_LANE_FN void transpose(Square& rows) {
  constexpr int kHalf = part::kLanes / 2;
  constexpr auto kIndexes = std::make_integer_sequence<int, part::kLanes>();
  CF_UNROLL for (int round = 1; round < part::kLanes; round *= 2) {
    Square zipped;
    CF_UNROLL for (int i = 0; i < kHalf; ++i) {
      zipped[2 * i] = zip<0>(rows[i], rows[i + kHalf], kIndexes);
      zipped[2 * i + 1] = zip<kHalf>(rows[i], rows[i + kHalf], kIndexes);
    }
    CF_UNROLL for (int i = 0; i < part::kLanes; ++i) rows[i] = zipped[i];
  }
}

}  // namespace coldframe::CF_ISA
