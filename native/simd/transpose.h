// Transposes a square of eight by eight values in registers.
#pragma once

#include "simd/lanes.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {

constexpr int kSquareSide = 8;

/// `Row` is a vector of `kSquareSide` values. Three perfect shuffles of the rows transpose them.
template <class Row>
CF_LANE_FN void transposeSquare(Row (&rows)[kSquareSide]) {
  CF_UNROLL for (int round = 0; round < 3; ++round) {
    Row mixed[kSquareSide];
    CF_UNROLL for (int row = 0; row < kSquareSide / 2; ++row) {
      const Row first = rows[row];
      const Row second = rows[row + kSquareSide / 2];
      mixed[2 * row] = __builtin_shufflevector(first, second, 0, 8, 1, 9, 2, 10, 3, 11);
      mixed[2 * row + 1] = __builtin_shufflevector(first, second, 4, 12, 5, 13, 6, 14, 7, 15);
    }
    CF_UNROLL for (int row = 0; row < kSquareSide; ++row) rows[row] = mixed[row];
  }
}

}  // namespace coldframe::CF_ISA
CF_END_ISA
