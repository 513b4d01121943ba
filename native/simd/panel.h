// Moves data between lanes and memory in which each lane's bytes lie together, `stride` apart.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "simd/lanes.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {

/// Column c of a panel holds each lane's c-th four bytes. A lane's row is one cache line on a CPU,
/// and one load on a GPU.
#ifdef CF_CUDA
constexpr int kPanelColumns = 4;
#define CF_UNROLL_COLUMNS CF_UNROLL
#else
constexpr int kPanelColumns = 16;
#define CF_UNROLL_COLUMNS _Pragma("GCC unroll 1")
#endif
constexpr size_t kPanelBytes = kPanelColumns * sizeof(int32_t);

using Panel = Lanes[kPanelColumns];

/// Lane l's row starts at `offset + l * stride`, and only the first `size` bytes exist. On a GPU
/// each row is aligned, and the memory runs on to the end of the last one.
struct PanelPlace {
  size_t offset;
  size_t stride;
  size_t size;

  CF_LANE_FN size_t startOf(int lane) const { return offset + lane * stride; }
};

#ifdef CF_CUDA

CF_LANE_FN void prefetchPanel([[maybe_unused]] const uint8_t* data,
                              [[maybe_unused]] PanelPlace place) {
#ifdef __CUDA_ARCH__
  const size_t start = place.startOf(part::firstLane(0));
  if (start < place.size) asm volatile("prefetch.L1 [%0];" : : "l"(data + start));
#endif
}

/// A warp does not wait for its stores.
CF_LANE_FN void prepareToStorePanel(const uint8_t* /*data*/, PanelPlace /*place*/) {}

CF_LANE_FN void loadPanel(const uint8_t* data, PanelPlace place, Panel& panel) {
  const size_t start = place.startOf(part::firstLane(0));
  const int4 row = start < place.size ? *reinterpret_cast<const int4*>(data + start) : int4{};
  panel[0] = row.x;
  panel[1] = row.y;
  panel[2] = row.z;
  panel[3] = row.w;
}

CF_LANE_FN void storePanel(uint8_t* data, PanelPlace place, const Panel& panel) {
  const size_t start = place.startOf(part::firstLane(0));
  if (start >= place.size) return;
  *reinterpret_cast<int4*>(data + start) = {panel[0].parts[0], panel[1].parts[0], panel[2].parts[0],
                                            panel[3].parts[0]};
}

#else

namespace part {

using Square = Ints[kLanes];

template <int kFirst, size_t... kIndex>
CF_LANE_FN Ints interleave(Ints a, Ints b, std::index_sequence<kIndex...> /*lanes*/) {
  return __builtin_shufflevector(a, b, (kFirst + kIndex / 2 + kIndex % 2 * kLanes)...);
}

/// Each round interleaves the top half of the rows with the bottom half.
CF_LANE_FN void transpose(Square& rows) {
  constexpr auto kAllLanes = std::make_index_sequence<kLanes>();
  constexpr int kHalf = kLanes / 2;
  CF_UNROLL for (int round = 0; round < __builtin_ctz(kLanes); ++round) {
    Square mixed;
    CF_UNROLL for (int row = 0; row < kHalf; ++row) {
      mixed[2 * row] = interleave<0>(rows[row], rows[row + kHalf], kAllLanes);
      mixed[2 * row + 1] = interleave<kHalf>(rows[row], rows[row + kHalf], kAllLanes);
    }
    CF_UNROLL for (int row = 0; row < kLanes; ++row) rows[row] = mixed[row];
  }
}

inline void loadWholePanel(const uint8_t* first, size_t stride, Panel& panel) {
  for (int p = 0; p < kCount; ++p) {
    for (int column = 0; column < kPanelColumns; column += kLanes) {
      const uint8_t* corner = first + firstLane(p) * stride + column * sizeof(int32_t);
      Square square;
      CF_UNROLL for (int row = 0; row < kLanes; ++row) square[row] =
          loadVector<Ints>(corner + row * stride);
      transpose(square);
      CF_UNROLL for (int row = 0; row < kLanes; ++row) panel[column + row].parts[p] = square[row];
    }
  }
}

inline void storeWholePanel(uint8_t* first, size_t stride, const Panel& panel) {
  for (int p = 0; p < kCount; ++p) {
    for (int column = 0; column < kPanelColumns; column += kLanes) {
      uint8_t* corner = first + firstLane(p) * stride + column * sizeof(int32_t);
      Square square;
      CF_UNROLL for (int row = 0; row < kLanes; ++row) square[row] = panel[column + row].parts[p];
      transpose(square);
      CF_UNROLL for (int row = 0; row < kLanes; ++row)
          storeVector(corner + row * stride, square[row]);
    }
  }
}

/// Copies as much of a lane's row as `available` allows. A whole row is copied without a call.
CF_LANE_FN void copyRow(uint8_t* target, const uint8_t* source, size_t available) {
  if (available >= kPanelBytes) {
    std::memcpy(target, source, kPanelBytes);
  } else {
    std::memcpy(target, source, available);
  }
}

}  // namespace part

/// The hardware prefetcher does not follow 32 streams. They would all fall in one set of the L1
/// cache, so they are prefetched into L2.
CF_LANE_FN void prefetchPanel(const uint8_t* data, PanelPlace place) {
  for (int lane = 0; lane < kGroupLanes && place.startOf(lane) < place.size; ++lane) {
    __builtin_prefetch(data + place.startOf(lane), 0, 2);
  }
}

CF_LANE_FN void prepareToStorePanel(const uint8_t* data, PanelPlace place) {
  prefetchPanel(data, place);
}

inline void loadPanel(const uint8_t* data, PanelPlace place, Panel& panel) {
  if (place.startOf(kGroupLanes - 1) + kPanelBytes <= place.size) {
    return part::loadWholePanel(data + place.offset, place.stride, panel);
  }
  uint8_t padded[kGroupLanes * kPanelBytes] = {};
  for (int lane = 0; place.startOf(lane) < place.size; ++lane) {
    part::copyRow(padded + lane * kPanelBytes, data + place.startOf(lane),
                  place.size - place.startOf(lane));
  }
  part::loadWholePanel(padded, kPanelBytes, panel);
}

inline void storePanel(uint8_t* data, PanelPlace place, const Panel& panel) {
  if (place.startOf(kGroupLanes - 1) + kPanelBytes <= place.size) {
    return part::storeWholePanel(data + place.offset, place.stride, panel);
  }
  uint8_t padded[kGroupLanes * kPanelBytes];
  part::storeWholePanel(padded, kPanelBytes, panel);
  for (int lane = 0; place.startOf(lane) < place.size; ++lane) {
    part::copyRow(data + place.startOf(lane), padded + lane * kPanelBytes,
                  place.size - place.startOf(lane));
  }
}

#endif

}  // namespace coldframe::CF_ISA
CF_END_ISA
