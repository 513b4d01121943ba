// These are the operations of across_parts.h for NEON. It has no instruction for a ballot, and a
// part has only half a register of words, so they take several parts at once.
#pragma once

#include <cstdint>
#include <type_traits>

#include "simd/parts.h"
#include "simd/word_shuffles.h"

/// An octet is the eight lanes of two parts.
#define CF_EACH_OCTET(o) CF_UNROLL for (int o = 0; (o) < octet::kCount; ++(o))

CF_BEGIN_ISA
namespace coldframe::CF_ISA {
namespace octet {

constexpr int kLanes = WordShuffles::kWords;
constexpr int kCount = kGroupLanes / kLanes;

using Parts = part::Ints[part::kCount];

CF_LANE_FN uint16x8_t lowWords(const Parts& parts, int o) {
  return vuzp1q_u16((uint16x8_t)parts[2 * o], (uint16x8_t)parts[2 * o + 1]);
}

/// Takes octet `o` and the next.
CF_LANE_FN uint8x16_t lowBytes(const Parts& parts, int o) {
  return vuzp1q_u8((uint8x16_t)lowWords(parts, o), (uint8x16_t)lowWords(parts, o + 1));
}

CF_LANE_FN void widen(uint16x8_t words, Parts& parts, int o) {
  parts[2 * o] = (part::Ints)vmovl_u16(vget_low_u16(words));
  parts[2 * o + 1] = (part::Ints)vmovl_high_u16(words);
}

CF_LANE_FN uint16x8_t shuffle(uint16x8_t words, const uint16_t* bytes) {
  return (uint16x8_t)vqtbl1q_u8((uint8x16_t)words, (uint8x16_t)vld1q_u16(bytes));
}

/// Has a byte for each octet.
class Ballot {
 public:
  CF_LANE_FN explicit Ballot(const Mask& mask) {
    const auto bits = (uint8x16_t)vdupq_n_u64(0x8040201008040201);
    uint8x16_t sums = vpaddq_u8(lowBytes(mask.parts, 0) & bits, lowBytes(mask.parts, 2) & bits);
    sums = vpaddq_u8(sums, sums);
    sums = vpaddq_u8(sums, sums);
    votes_ = vgetq_lane_u32((uint32x4_t)sums, 0);
    bytesUpTo_ = vgetq_lane_u32((uint32x4_t)vcntq_u8(sums), 0) * 0x02020202;
  }

  CF_LANE_FN uint32_t votes() const { return votes_; }
  CF_LANE_FN size_t votesOf(int o) const { return votes_ >> 8 * o & 0xff; }
  /// Returns the size of the words of the lanes that are set, in the octets before `o`.
  CF_LANE_FN size_t bytesBefore(int o) const {
    return o == 0 ? 0 : bytesUpTo_ >> 8 * (o - 1) & 0xff;
  }

 private:
  uint32_t votes_;
  uint32_t bytesUpTo_;
};

}  // namespace octet

template <class T>
CF_LANE_FN Lanes load(const T* source) {
  if constexpr (sizeof(T) == sizeof(int32_t)) {
    CF_FROM_PARTS(Lanes, part::loadVector<part::Ints>(source + part::firstLane(p)));
  } else {
    Lanes values;
    CF_EACH_OCTET(o) {
      const T* const first = source + o * octet::kLanes;
      if constexpr (std::is_same_v<T, uint8_t>) {
        octet::widen(vmovl_u8(vld1_u8(first)), values.parts, o);
      } else if constexpr (std::is_same_v<T, uint16_t>) {
        octet::widen(part::loadVector<uint16x8_t>(first), values.parts, o);
      } else {
        static_assert(std::is_same_v<T, int16_t>);
        const auto words = part::loadVector<int16x8_t>(first);
        values.parts[2 * o] = vmovl_s16(vget_low_s16(words));
        values.parts[2 * o + 1] = vmovl_high_s16(words);
      }
    }
    return values;
  }
}

template <class T>
CF_LANE_FN void store(T* target, Lanes values) {
  if constexpr (sizeof(T) == sizeof(int32_t)) {
    CF_EACH_PART(p) part::storeVector(target + part::firstLane(p), values.parts[p]);
  } else {
    CF_EACH_OCTET(o) {
      const uint16x8_t words = octet::lowWords(values.parts, o);
      if constexpr (sizeof(T) == sizeof(uint16_t)) {
        part::storeVector(target + o * octet::kLanes, words);
      } else {
        part::storeVector(target + o * octet::kLanes, vmovn_u16(words));
      }
    }
  }
}

CF_LANE_FN uint32_t ballot(Mask mask) { return octet::Ballot(mask).votes(); }

CF_LANE_FN bool any(Mask mask) {
  part::Flags some{};
  CF_EACH_PART(p) some |= mask.parts[p];
  return vmaxvq_u32((uint32x4_t)some) != 0;
}

CF_LANE_FN bool all(Mask mask) {
  part::Flags every = ~part::Flags{};
  CF_EACH_PART(p) every &= mask.parts[p];
  return vminvq_u32((uint32x4_t)every) != 0;
}

CF_LANE_FN uint16_t* pushWords(uint16_t* cursor, Lanes values, Mask chosen) {
  const octet::Ballot ballot(chosen);
  uint8_t* const start = reinterpret_cast<uint8_t*>(cursor) - ballot.bytesBefore(octet::kCount);
  CF_EACH_OCTET(fromTop) {
    const int o = octet::kCount - 1 - fromTop;
    const uint16x8_t words =
        octet::shuffle(octet::lowWords(values.parts, o), kWordShuffles.toTop[ballot.votesOf(o)]);
    part::storeVector(start + ballot.bytesBefore(o + 1) - sizeof words, words);
  }
  return reinterpret_cast<uint16_t*>(start);
}

CF_LANE_FN Lanes takeChosenWords(const uint8_t*& cursor, Mask chosen) {
  const octet::Ballot ballot(chosen);
  Lanes taken;
  CF_EACH_OCTET(o) {
    const auto words = part::loadVector<uint16x8_t>(cursor + ballot.bytesBefore(o));
    octet::widen(octet::shuffle(words, kWordShuffles.toLanes[ballot.votesOf(o)]), taken.parts, o);
  }
  cursor += ballot.bytesBefore(octet::kCount);
  return taken;
}

}  // namespace coldframe::CF_ISA
CF_END_ISA
