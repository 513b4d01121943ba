// A filter of 16-bit samples, in which each lane uses one of four sets of weights.
#pragma once

#include <cstdint>

#include "simd/shorts.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {

/// `sets` has each lane's set, and the sum begins at `start`. `add` takes two taps at once, and for
/// each set a pair of their weights. `result` is the low 16 bits of the sum, after a shift.
#ifdef CF_NEON
class SwitchedFilter {
 public:
  CF_LANE_FN SwitchedFilter(Shorts sets, int32_t start) : total_(start) {
    CF_EACH_HALF(p) bytes_[p] = (uint8x16_t)(sets.parts[p] * 0x0404 + 0x0100);
  }

  CF_LANE_FN void add(Shorts first, Shorts second, const int32_t* weightPairs) {
    const part::Ints pairs = part::load(weightPairs);
    addTap(first, (uint8x16_t)pairs);
    addTap(second, (uint8x16_t)(pairs >> 16));
  }

  CF_LANE_FN Shorts result(int shift) const { return narrow(total_ >> shift); }

 private:
  CF_LANE_FN void addTap(Shorts samples, uint8x16_t table) {
    CF_EACH_HALF(p) {
      const auto weights = (half::Ints)vqtbl1q_u8(table, bytes_[p]);
      part::Ints* const totals = &total_.parts[2 * p];
      totals[0] = vmlal_s16(totals[0], vget_low_s16(samples.parts[p]), vget_low_s16(weights));
      totals[1] = vmlal_high_s16(totals[1], samples.parts[p], weights);
    }
  }

  /// These are where each lane's weight lies in a table.
  uint8x16_t bytes_[half::kCount];
  Lanes total_;
};
#else
class SwitchedFilter {
 public:
  CF_LANE_FN SwitchedFilter(Shorts sets, int32_t start)
      : sets_(zip(sets, Shorts(0))), total_(start) {}

  CF_LANE_FN void add(Shorts first, Shorts second, const int32_t* weightPairs) {
    total_ += dotPairs(zip(first, second), pickOfFour(weightPairs));
  }

  CF_LANE_FN Shorts result(int shift) const {
    const Lanes shifted = total_ >> shift;
    CF_FROM_HALVES(half::narrowZipped(shifted.parts, p));
  }

 private:
  /// Makes pairs for `dotPairs`. For speed the lanes come in another order, which `narrowZipped`
  /// undoes.
  static CF_LANE_FN Lanes zip(Shorts low, Shorts high) {
    CF_FROM_PARTS(Lanes, half::zip(low.parts, high.parts, p));
  }

  /// This is far quicker than a gather.
  CF_LANE_FN Lanes pickOfFour(const int32_t* table) const {
    CF_FROM_PARTS(Lanes, half::pickOfFour(table, sets_.parts[p]));
  }

  Lanes sets_;
  Lanes total_;
};
#endif

}  // namespace coldframe::CF_ISA
CF_END_ISA
