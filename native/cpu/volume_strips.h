// Moves one turn's words between the plane, where a strip's row lies together, and the coder's
// order, where the lanes of a step do.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "core/volume/history.h"

namespace coldframe::CF_ISA {

/// The side of the squares of words that are transposed in registers.
constexpr int kSide = 8;
using Side = uint16_t __attribute__((vector_size(kSide * sizeof(uint16_t))));

inline size_t stripWordsOf(const volume::Geometry& geometry) {
  return static_cast<size_t>(geometry.stripColumns + kSide) * kGroupLanes;
}

/// Three perfect shuffles of eight rows transpose them.
CF_LANE_FN void transpose(Side (&rows)[kSide]) {
  CF_UNROLL for (int round = 0; round < 3; ++round) {
    Side mixed[kSide];
    CF_UNROLL for (int row = 0; row < kSide / 2; ++row) {
      const Side first = rows[row];
      const Side second = rows[row + kSide / 2];
      mixed[2 * row] = __builtin_shufflevector(first, second, 0, 8, 1, 9, 2, 10, 3, 11);
      mixed[2 * row + 1] = __builtin_shufflevector(first, second, 4, 12, 5, 13, 6, 14, 7, 15);
    }
    CF_UNROLL for (int row = 0; row < kSide; ++row) rows[row] = mixed[row];
  }
}

/// Where each lane's row lies in the plane.
struct StripRows {
  int32_t firsts[kGroupLanes];
  /// The words that may be touched from there: to the end of the plane's row. Those past the strip
  /// are the next lane's, which has not come to them yet.
  int32_t rooms[kGroupLanes];

  CF_LANE_FN StripRows(const volume::Geometry& geometry, int32_t turn) {
    store(firsts, firstSamplesOf(geometry, turn));
    store(rooms, rowLengthsOf(geometry, turn));
  }

  /// Calls `move(byte offset in the plane, words)` for the side that starts at `column`.
  template <class Move>
  CF_LANE_FN void withSide(int lane, int32_t column, const Move& move) const {
    const int32_t room = rooms[lane] - column;
    const size_t offset = sizeof(uint16_t) * (firsts[lane] + column);
    if (room >= kSide) {
      move(offset, kSide);
    } else if (room > 0) {
      move(offset, room);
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
  for (int firstLane = 0; firstLane < kGroupLanes; firstLane += kSide) {
    for (int32_t column = 0; column < geometry.stripColumns; column += kSide) {
      Side square[kSide];
      CF_UNROLL for (int row = 0; row < kSide; ++row) {
        square[row] = Side{};
        places.withSide(firstLane + row, column, [&](size_t offset, int32_t words) {
          Side side{};
          std::memcpy(&side, plane + offset, words * sizeof(uint16_t));
          square[row] = side;
        });
      }
      transpose(square);
      CF_UNROLL for (int row = 0; row < kSide; ++row) {
        part::storeVector(strips + ptrdiff_t{column + row} * kGroupLanes + firstLane, square[row]);
      }
    }
  }
}

inline void writeStrips(const volume::Geometry& geometry, int32_t turn, const uint16_t* strips,
                        uint8_t* plane) {
  const StripRows places(geometry, turn);
  for (int firstLane = 0; firstLane < kGroupLanes; firstLane += kSide) {
    for (int32_t column = 0; column < geometry.stripColumns; column += kSide) {
      Side square[kSide];
      CF_UNROLL for (int row = 0; row < kSide; ++row) {
        square[row] =
            part::loadVector<Side>(strips + ptrdiff_t{column + row} * kGroupLanes + firstLane);
      }
      transpose(square);
      CF_UNROLL for (int row = 0; row < kSide; ++row) {
        places.withSide(firstLane + row, column, [&](size_t offset, int32_t words) {
          const Side side = square[row];
          std::memcpy(plane + offset, &side, words * sizeof(uint16_t));
        });
      }
    }
  }
}

}  // namespace coldframe::CF_ISA
