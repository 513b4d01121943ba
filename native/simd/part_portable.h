// A part is four lanes in the compiler's own vector types, which every processor can run.
#pragma once

#include "simd/part_vector.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA::part {

using SignedWords = int16_t __attribute__((vector_size(kLanes * 2)));

CF_LANE_FN Ints load(const uint8_t* source) {
  return __builtin_convertvector(loadVector<Bytes>(source), Ints);
}
CF_LANE_FN Ints load(const uint16_t* source) {
  return __builtin_convertvector(loadVector<Words>(source), Ints);
}
CF_LANE_FN Ints load(const int16_t* source) {
  return __builtin_convertvector(loadVector<SignedWords>(source), Ints);
}
CF_LANE_FN void store(uint8_t* target, Ints values) {
  storeVector(target, __builtin_convertvector(values, Bytes));
}
CF_LANE_FN void store(uint16_t* target, Ints values) {
  storeVector(target, __builtin_convertvector(values, Words));
}

CF_LANE_FN Ints select(Flags flags, Ints ifSet, Ints ifClear) {
  return (ifSet & flags) | (ifClear & ~flags);
}

CF_LANE_FN uint32_t ballot(Flags flags) {
  const Ints bits = flags & Ints{1, 2, 4, 8};
  return static_cast<uint32_t>(bits[0] | bits[1] | bits[2] | bits[3]);
}

CF_LANE_FN Ints min(Ints a, Ints b) { return a < b ? a : b; }
CF_LANE_FN Ints max(Ints a, Ints b) { return a < b ? b : a; }
CF_LANE_FN Ints abs(Ints a) { return a < 0 ? (Ints)(0 - (Unsigneds)a) : a; }

template <class T>
CF_LANE_FN Ints gather(const T* table, Ints index) {
  return Ints{table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
}

template <class Index>
CF_LANE_FN Ints gatherAt(const uint32_t* table, const Index* indexes, uint32_t mask) {
  return (Ints)Unsigneds{table[indexes[0] & mask], table[indexes[1] & mask],
                         table[indexes[2] & mask], table[indexes[3] & mask]};
}

CF_LANE_FN Ints dotPairs(Ints a, Ints b) {
  const Ints lowA = (Ints)((Unsigneds)a << 16) >> 16;
  const Ints lowB = (Ints)((Unsigneds)b << 16) >> 16;
  return (Ints)((Unsigneds)(lowA * lowB) + (Unsigneds)((a >> 16) * (b >> 16)));
}

CF_LANE_FN uint16_t* pushWords(uint16_t* cursor, Ints values, Flags flags) {
  for (int lane = kLanes - 1; lane >= 0; --lane) {
    cursor[-1] = static_cast<uint16_t>(values[lane]);
    cursor += flags[lane];
  }
  return cursor;
}

CF_LANE_FN Ints takeWords(const uint8_t*& cursor, Flags flags) {
  Ints words{};
  for (int lane = 0; lane < kLanes; ++lane) {
    words[lane] = loadVector<uint16_t>(cursor);
    cursor += flags[lane] & 2;
  }
  return words;
}

}  // namespace coldframe::CF_ISA::part
CF_END_ISA
