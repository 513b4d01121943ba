// `Lanes` is 32 integers that step together: a few vector registers ("parts") on a CPU, one value
// in each thread of a warp on a GPU. Code written on it compiles for both. All 32 lanes must take
// the same path through it, so it branches on `any` and `all` and otherwise uses `select`.
#pragma once

#include <cstdint>

#include "simd/parts.h"

#ifdef CF_NEON
#include "simd/across_neon.h"
#else
#include "simd/across_parts.h"
#endif

CF_BEGIN_ISA
namespace coldframe::CF_ISA {

CF_LANE_FN Lanes laneIndex() { CF_FROM_PARTS(Lanes, part::laneIndex(p)); }

/// Reads `table[index]` for 32-bit elements. On a CPU this costs as much as ten other operations.
template <class T>
CF_LANE_FN Lanes gather(const T* table, Lanes index) {
  static_assert(sizeof(T) == sizeof(int32_t));
  CF_FROM_PARTS(Lanes, part::gather(reinterpret_cast<const int32_t*>(table), index.parts[p]));
}

/// Reads `table[index]` for bytes. It may also read the three bytes after each.
CF_LANE_FN Lanes gather(const uint8_t* table, Lanes index) {
  CF_FROM_PARTS(Lanes, part::gather(table, index.parts[p]));
}

/// Reads `table[indexes[lane] & mask]`. For indexes that are already in memory, separate loads are
/// faster than the gather instruction of many CPUs, and they overlap with other work.
template <class Index>
CF_LANE_FN Lanes gatherAt(const uint32_t* table, const Index* indexes, uint32_t mask = UINT32_MAX) {
  CF_FROM_PARTS(Lanes, part::gatherAt(table, indexes + part::firstLane(p), mask));
}

/// Does `++counts[index]` for each lane. It is atomic on a GPU.
CF_LANE_FN void increment(uint32_t* counts, Lanes index) {
  CF_EACH_PART(p) part::increment(counts, index.parts[p]);
}

#define CF_WRAPPING_OPERATOR(op)                                                             \
  CF_LANE_FN Lanes operator op(Lanes a, Lanes b) {                                           \
    CF_FROM_PARTS(Lanes,                                                                     \
                  (part::Ints)((part::Unsigneds)a.parts[p] op(part::Unsigneds) b.parts[p])); \
  }                                                                                          \
  CF_LANE_FN Lanes& operator op##=(Lanes& a, Lanes b) { return a = a op b; }

CF_WRAPPING_OPERATOR(+)
CF_WRAPPING_OPERATOR(-)
CF_WRAPPING_OPERATOR(*)
CF_WRAPPING_OPERATOR(&)
CF_WRAPPING_OPERATOR(|)
CF_WRAPPING_OPERATOR(^)
CF_WRAPPING_OPERATOR(<<)
#undef CF_WRAPPING_OPERATOR

CF_LANE_FN Lanes operator-(Lanes a) { return 0 - a; }
CF_LANE_FN Lanes operator~(Lanes a) { return a ^ -1; }

// Every shift count is from 0 to 31. `>>` copies the sign bit.
CF_LANE_FN Lanes operator<<(Lanes a, int count) {
  CF_FROM_PARTS(Lanes, (part::Ints)((part::Unsigneds)a.parts[p] << count));
}
CF_LANE_FN Lanes operator>>(Lanes a, int count) { CF_FROM_PARTS(Lanes, a.parts[p] >> count); }
CF_LANE_FN Lanes operator>>(Lanes a, Lanes count) {
  CF_FROM_PARTS(Lanes, a.parts[p] >> count.parts[p]);
}
CF_LANE_FN Lanes shiftRightUnsigned(Lanes a, int count) {
  CF_FROM_PARTS(Lanes, (part::Ints)((part::Unsigneds)a.parts[p] >> count));
}
CF_LANE_FN Lanes shiftRightUnsigned(Lanes a, Lanes count) {
  CF_FROM_PARTS(Lanes,
                (part::Ints)((part::Unsigneds)a.parts[p] >> (part::Unsigneds)count.parts[p]));
}

CF_LANE_FN Mask operator!(Mask a) { CF_FROM_PARTS(Mask, part::invert(a.parts[p])); }
CF_LANE_FN Mask operator&(Mask a, Mask b) { CF_FROM_PARTS(Mask, a.parts[p] & b.parts[p]); }
CF_LANE_FN Mask operator|(Mask a, Mask b) { CF_FROM_PARTS(Mask, a.parts[p] | b.parts[p]); }
CF_LANE_FN Mask operator<(Lanes a, Lanes b) {
  CF_FROM_PARTS(Mask, part::less(a.parts[p], b.parts[p]));
}
CF_LANE_FN Mask operator==(Lanes a, Lanes b) {
  CF_FROM_PARTS(Mask, part::equal(a.parts[p], b.parts[p]));
}
CF_LANE_FN Mask operator>(Lanes a, Lanes b) { return b < a; }
CF_LANE_FN Mask operator<=(Lanes a, Lanes b) { return !(b < a); }
CF_LANE_FN Mask operator>=(Lanes a, Lanes b) { return !(a < b); }
CF_LANE_FN Mask operator!=(Lanes a, Lanes b) { return !(a == b); }

CF_LANE_FN Lanes select(Mask mask, Lanes ifSet, Lanes ifClear) {
  CF_FROM_PARTS(Lanes, part::select(mask.parts[p], ifSet.parts[p], ifClear.parts[p]));
}

CF_LANE_FN Lanes min(Lanes a, Lanes b) { CF_FROM_PARTS(Lanes, part::min(a.parts[p], b.parts[p])); }
CF_LANE_FN Lanes max(Lanes a, Lanes b) { CF_FROM_PARTS(Lanes, part::max(a.parts[p], b.parts[p])); }
CF_LANE_FN Lanes clamp(Lanes a, Lanes lowest, Lanes highest) {
  return min(max(a, lowest), highest);
}
CF_LANE_FN Lanes abs(Lanes a) { CF_FROM_PARTS(Lanes, part::abs(a.parts[p])); }

/// Returns the bits needed to write each lane as an unsigned number, from 0 to 32.
CF_LANE_FN Lanes bitLength(Lanes a) { CF_FROM_PARTS(Lanes, part::bitLength(a.parts[p])); }

/// 0, -1, 1, -2 ... become 0, 1, 2, 3 ...
CF_LANE_FN Lanes zigzag(Lanes a) { return (a << 1) ^ (a >> 31); }
CF_LANE_FN Lanes unzigzag(Lanes a) { return shiftRightUnsigned(a, 1) ^ -(a & 1); }

/// Packs two signed 16-bit values into each lane, for `dotPairs`.
CF_LANE_FN Lanes pair(Lanes low, Lanes high) { return (low & 0xffff) | (high << 16); }
/// Computes low × low + high × high, which is two taps of a filter in one instruction.
CF_LANE_FN Lanes dotPairs(Lanes a, Lanes b) {
  CF_FROM_PARTS(Lanes, part::dotPairs(a.parts[p], b.parts[p]));
}

/// Adds up `dotPairs`, which on NEON takes half the instructions of adding each result.
class PairSums {
 public:
  CF_LANE_FN explicit PairSums(int32_t start) { CF_EACH_PART(p) parts_[p] = part::PairSums(start); }

  CF_LANE_FN void add(Lanes a, Lanes b) { CF_EACH_PART(p) parts_[p].add(a.parts[p], b.parts[p]); }
  CF_LANE_FN Lanes total() const { CF_FROM_PARTS(Lanes, parts_[p].total()); }

 private:
  part::PairSums parts_[part::kCount];
};

/// Returns the sum of all lanes, wrapping.
CF_LANE_FN int32_t sum(Lanes a) {
  uint32_t total = 0;
  CF_EACH_PART(p) total += part::sum(a.parts[p]);
  return static_cast<int32_t>(total);
}

}  // namespace coldframe::CF_ISA
CF_END_ISA
