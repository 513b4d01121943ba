// Defines the constants and table entries of the rANS coder. docs/format/lanes.md defines the
// format.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/portability.h"

namespace coldframe {

constexpr int kFrequencyBits = 12;
/// The frequencies of a row sum to this.
constexpr int32_t kSlots = 1 << kFrequencyBits;
constexpr int kWordBits = 16;
constexpr int kStateBits = 31;
/// Every state starts here, and stays from here up to 2^31.
constexpr int32_t kLowestState = 1 << (kStateBits - kWordBits);
/// This is the most raw bits that one step can carry.
constexpr int kMaxRawBits = kStateBits - kWordBits;

constexpr uint32_t kMaxRows = 512;
constexpr int kSymbolBits = 8;
constexpr uint32_t kMaxSymbols = 1 << kSymbolBits;

/// An encoding table holds each cell's range, with its frequency in the high half and its first
/// slot in the low half.
constexpr int kRangeFrequencyShift = 16;

CF_HOST_DEVICE constexpr uint32_t rangeOf(uint32_t firstSlot, uint32_t frequency) {
  return frequency << kRangeFrequencyShift | firstSlot;
}
CF_HOST_DEVICE constexpr uint32_t frequencyOf(uint32_t range) {
  return range >> kRangeFrequencyShift;
}
CF_HOST_DEVICE constexpr uint32_t firstSlotOf(uint32_t range) { return range & (kSlots - 1); }

/// A decoding table holds, for each slot of each row and from the top bit down: the slot's place
/// in its symbol's range, the frequency less one, and the symbol.
constexpr int kSlotPlaceShift = kSymbolBits + kFrequencyBits;

CF_HOST_DEVICE constexpr uint32_t slotEntryOf(uint32_t symbol, uint32_t frequency, uint32_t place) {
  return place << kSlotPlaceShift | (frequency - 1) << kSymbolBits | symbol;
}

/// This is a decoding table that takes two lookups but about a third of the memory. It is for
/// models too large for a CPU's cache.
struct CompactTable {
  /// This is the symbol of each slot of each row.
  const uint8_t* symbols;
  /// For each row and symbol, this is its slot entry, with the first slot subtracted from the
  /// place.
  const uint32_t* cells;
};

/// Returns the words of scratch that an encoder needs for `steps` calls of `put` and `putBits`: a
/// word per lane per step, two for each final state, and room for a whole vector to be stored.
CF_HOST_DEVICE constexpr size_t streamCapacity(size_t steps) { return (steps + 3) * kGroupLanes; }

}  // namespace coldframe
