// These operations on `Lanes` take one part at a time here. NEON's are in across_neon.h.
#pragma once

#include <cstdint>
#include <type_traits>

#include "simd/parts.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {

/// Reads 32 neighbouring 8-, 16- or 32-bit values, the first into lane 0.
template <class T>
CF_LANE_FN Lanes load(const T* source) {
  using Element = std::conditional_t<sizeof(T) == sizeof(int32_t), int32_t, T>;
  CF_FROM_PARTS(Lanes, part::load(reinterpret_cast<const Element*>(source) + part::firstLane(p)));
}

/// Writes the low bits of each lane.
template <class T>
CF_LANE_FN void store(T* target, Lanes values) {
  using Element =
      std::conditional_t<sizeof(T) == sizeof(int32_t), int32_t, std::make_unsigned_t<T>>;
  CF_EACH_PART(p)
  part::store(reinterpret_cast<Element*>(target) + part::firstLane(p), values.parts[p]);
}

/// Packs a mask into an integer, with lane i in bit i.
CF_LANE_FN uint32_t ballot(Mask mask) {
  uint32_t votes = 0;
  CF_EACH_PART(p) votes |= part::ballot(mask.parts[p]) << (p * (kGroupLanes / part::kCount));
  return votes;
}
CF_LANE_FN bool any(Mask mask) { return ballot(mask) != 0; }
CF_LANE_FN bool all(Mask mask) { return ballot(mask) == UINT32_MAX; }

/// Writes the low 16 bits of the chosen lanes, in lane order, to end at `cursor`, and returns where
/// they start. It may overwrite any of the 32 words before `cursor`.
CF_LANE_FN uint16_t* pushWords(uint16_t* cursor, Lanes values, Mask chosen) {
  CF_EACH_PART(fromTop) {
    const int p = part::kCount - 1 - fromTop;
    cursor = part::pushWords(cursor, values.parts[p], chosen.parts[p]);
  }
  return cursor;
}

#ifndef CF_CUDA
/// Gives the chosen lanes the words from `cursor` on, in lane order, and moves it past them. The
/// other lanes get any word. It may read 32 words.
CF_LANE_FN Lanes takeChosenWords(const uint8_t*& cursor, Mask chosen) {
  CF_FROM_PARTS(Lanes, part::takeWords(cursor, chosen.parts[p]));
}
#endif

}  // namespace coldframe::CF_ISA
CF_END_ISA
