// A part is four lanes in a NEON register.
#pragma once

#include <arm_neon.h>

#include "simd/part_vector.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA::part {

CF_LANE_FN Ints select(Flags flags, Ints ifSet, Ints ifClear) {
  return vbslq_s32((uint32x4_t)flags, ifSet, ifClear);
}

CF_LANE_FN Ints min(Ints a, Ints b) { return vminq_s32(a, b); }
CF_LANE_FN Ints max(Ints a, Ints b) { return vmaxq_s32(a, b); }
CF_LANE_FN Ints abs(Ints a) { return vabsq_s32(a); }
CF_LANE_FN Ints bitLength(Ints values) { return 32 - (Ints)vclzq_s32(values); }

template <class T>
CF_LANE_FN Ints gather(const T* table, Ints index) {
  const auto at = (Unsigneds)index;
  return Ints{table[at[0]], table[at[1]], table[at[2]], table[at[3]]};
}

template <class Index>
CF_LANE_FN Ints gatherAt(const uint32_t* table, const Index* indexes, uint32_t mask) {
  return (Ints)Unsigneds{table[indexes[0] & mask], table[indexes[1] & mask],
                         table[indexes[2] & mask], table[indexes[3] & mask]};
}

/// NEON cannot add the products of a pair as it multiplies, so each has a sum of its own until the
/// end.
class PairSums {
 public:
  PairSums() = default;
  CF_LANE_FN explicit PairSums(int32_t start) : low_{start, 0, start, 0}, high_(low_) {}

  CF_LANE_FN void add(Ints a, Ints b) {
    low_ = vmlal_s16(low_, vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b));
    high_ = vmlal_high_s16(high_, (int16x8_t)a, (int16x8_t)b);
  }
  CF_LANE_FN Ints total() const { return vpaddq_s32(low_, high_); }

 private:
  int32x4_t low_;
  int32x4_t high_;
};

CF_LANE_FN Ints dotPairs(Ints a, Ints b) {
  return vpaddq_s32(vmull_s16(vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b)),
                    vmull_high_s16((int16x8_t)a, (int16x8_t)b));
}

}  // namespace coldframe::CF_ISA::part
CF_END_ISA
