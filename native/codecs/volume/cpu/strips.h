// Transposes one turn's words between the plane's order, where a strip's row is contiguous, and the
// coder's order, where the lanes of a step are.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "codecs/volume/history.h"
#include "simd/transpose.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {

using SquareRow = uint16_t __attribute__((vector_size(kSquareSide * sizeof(uint16_t))));

inline size_t stripWordsOf(const volume::Geometry& geometry) {
  return static_cast<size_t>(geometry.stripColumns + kSquareSide) * kGroupLanes;
}

/// Tells where each lane's row lies in the plane.
struct StripRows {
  int32_t firsts[kGroupLanes];
  /// These are the numbers of words from there to the end of the plane's row, all of which may be
  /// written. Those past the strip belong to the next lane, which has not reached them yet.
  int32_t lengths[kGroupLanes];

  CF_LANE_FN StripRows(const volume::Geometry& geometry, int32_t turn) {
    store(firsts, firstSamplesOf(geometry, turn));
    store(lengths, rowLengthsOf(geometry, turn));
  }

  /// Calls `move(byte offset in the plane, words)` for the square's row that starts at `column`.
  template <class Move>
  CF_LANE_FN void withSquareRow(int lane, int32_t column, const Move& move) const {
    const int32_t length = lengths[lane] - column;
    const size_t offset = sizeof(uint16_t) * (firsts[lane] + column);
    if (length >= kSquareSide) {
      move(offset, kSquareSide);
    } else if (length > 0) {
      move(offset, length);
    }
  }
};

/// The lanes touch 32 rows at a time, which no hardware prefetcher follows.
inline void prefetchRow(const volume::Geometry& geometry, int32_t turn, const uint8_t* plane) {
  constexpr int kRowsAhead = 2;
  constexpr size_t kCacheLine = 64;
  const size_t rowBytes = sizeof(uint16_t) * geometry.columns;
  const size_t start = rowBytes * (turn + kRowsAhead);
  const size_t end = std::min(start + rowBytes, sizeof(uint16_t) * geometry.samples);
  for (size_t at = start; at < end; at += kCacheLine) __builtin_prefetch(plane + at);
}

inline void readStrips(const volume::Geometry& geometry, int32_t turn, const uint8_t* plane,
                       uint16_t* strips) {
  const StripRows places(geometry, turn);
  for (int firstLane = 0; firstLane < kGroupLanes; firstLane += kSquareSide) {
    for (int32_t column = 0; column < geometry.stripColumns; column += kSquareSide) {
      SquareRow square[kSquareSide];
      CF_UNROLL for (int row = 0; row < kSquareSide; ++row) {
        square[row] = SquareRow{};
        places.withSquareRow(firstLane + row, column, [&](size_t offset, int32_t words) {
          SquareRow values{};
          std::memcpy(&values, plane + offset, words * sizeof(uint16_t));
          square[row] = values;
        });
      }
      transposeSquare(square);
      CF_UNROLL for (int row = 0; row < kSquareSide; ++row) {
        part::storeVector(strips + ptrdiff_t{column + row} * kGroupLanes + firstLane, square[row]);
      }
    }
  }
}

inline void writeStrips(const volume::Geometry& geometry, int32_t turn, const uint16_t* strips,
                        uint8_t* plane) {
  const StripRows places(geometry, turn);
  for (int firstLane = 0; firstLane < kGroupLanes; firstLane += kSquareSide) {
    for (int32_t column = 0; column < geometry.stripColumns; column += kSquareSide) {
      SquareRow square[kSquareSide];
      CF_UNROLL for (int row = 0; row < kSquareSide; ++row) {
        square[row] =
            part::loadVector<SquareRow>(strips + ptrdiff_t{column + row} * kGroupLanes + firstLane);
      }
      transposeSquare(square);
      CF_UNROLL for (int row = 0; row < kSquareSide; ++row) {
        places.withSquareRow(firstLane + row, column, [&](size_t offset, int32_t words) {
          const SquareRow values = square[row];
          std::memcpy(plane + offset, &values, words * sizeof(uint16_t));
        });
      }
    }
  }
}

}  // namespace coldframe::CF_ISA
CF_END_ISA
