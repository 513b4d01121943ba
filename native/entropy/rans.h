// This is the rANS coder for one group of 32 lanes and the stream of 16-bit words that they share.
#pragma once

#include <cstddef>
#include <cstdint>

#include "entropy/rans_format.h"
#include "simd/lanes.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {

/// Takes a group's steps last to first, and writes its stream backwards.
class GroupEncoder {
 public:
  /// `end` is the end of a buffer of `streamCapacity(steps)` words.
  CF_LANE_FN explicit GroupEncoder(uint16_t* end) : cursor_(end) {}

  /// Codes each active lane's cell (row × symbols + symbol), which must have been counted in the
  /// model. The other lanes' cells may hold anything.
  CF_LANE_FN void put(const uint32_t* ranges, Lanes cells, Mask active) {
    putRanges(lookUp(ranges, cells, active));
  }

  static CF_LANE_FN Lanes lookUp(const uint32_t* ranges, Lanes cells, Mask active) {
    constexpr int32_t kCertain = rangeOf(0, kSlots);
    return select(active, gather(ranges, select(active, cells, 0)), kCertain);
  }

  /// Codes cells whose ranges the caller has looked up. Each step waits for the state of the one
  /// before, so as little as possible here depends on the state.
  CF_LANE_FN void putRanges(Lanes ranges) {
    const Lanes frequency = ranges >> kRangeFrequencyShift;
    const Lanes otherSlots = kSlots - frequency;
    emitWords(state_ > (frequency << (kStateBits - kFrequencyBits)) - 1);
    const Lanes quotient = estimateQuotient(state_, frequency);
    const Lanes next = state_ + (ranges & (kSlots - 1)) + quotient * otherSlots;
    state_ = select(quotient * frequency > state_ - frequency, next, next + otherSlots);
  }

  /// Codes `count` bits in each lane, from 0 to `kMaxRawBits`. `bits` has no higher bit set.
  CF_LANE_FN void putBits(Lanes bits, Lanes count) {
    emitWords(state_ > (Lanes(INT32_MAX) >> count));
    state_ = (state_ << count) | bits;
  }

  /// Writes the states of the first `laneCount` lanes, and returns where the stream starts.
  CF_LANE_FN uint16_t* finish(int laneCount = kGroupLanes) {
    const Mask used = laneIndex() < laneCount;
    emitWords(used);
    emitWords(used);
    return cursor_;
  }

 private:
  /// Divides, for a quotient under 2^19. There a float is off by less than a quarter, so the
  /// lowered estimate is right or one short on every device. The reciprocal does not wait for the
  /// state.
  static CF_LANE_FN Lanes estimateQuotient(Lanes dividend, Lanes divisor) {
    Lanes estimate;
    CF_EACH_PART(p) {
      const part::Floats reciprocal = part::reciprocal(part::toFloats(divisor.parts[p]));
      estimate.parts[p] = part::truncate(part::toFloats(dividend.parts[p]) * reciprocal - 0.25F);
    }
    return estimate;
  }

  CF_LANE_FN void emitWords(Mask full) {
    cursor_ = pushWords(cursor_, state_, full);
    state_ = select(full, state_ >> kWordBits, state_);
  }

  Lanes state_ = kLowestState;
  uint16_t* cursor_;
};

/// Takes a group's steps first to last. It reads nothing outside the stream, whatever that holds.
/// The symbols are valid only if `endedCleanly` returns true afterwards.
class GroupDecoder {
 public:
  CF_LANE_FN GroupDecoder(const uint8_t* stream, size_t bytes, int laneCount = kGroupLanes)
      : stream_(stream), size_(bytes) {
    const Mask used = laneIndex() < laneCount;
    state_ = select(used, 0, kLowestState);
    takeWords(used);
    takeWords(used);
    startedInRange_ = all(state_ >= kLowestState);
  }

  /// Decodes each lane's symbol. The caller must keep `rows` inside the table. The symbols are
  /// always inside the model.
  template <class Table>
  CF_LANE_FN Lanes get(Table table, Lanes rows) {
    return take(lookUp(table, rows));
  }

  /// `lookUp` and `take` are the two halves of `get`, for a caller that has other work to do while
  /// the table is read.
  CF_LANE_FN Lanes lookUp(const uint32_t* table, Lanes rows) const {
    return gather(table, (rows << kFrequencyBits) | (state_ & (kSlots - 1)));
  }
  CF_LANE_FN Lanes lookUp(CompactTable table, Lanes rows) const {
    const Lanes symbols = gather(table.symbols, (rows << kFrequencyBits) | (state_ & (kSlots - 1)));
    const Lanes cells = gather(table.cells, (rows << kSymbolBits) | symbols);
    // An unused row is all zeros, as in the plain table.
    return select(cells == 0, 0, cells + (state_ << kSlotPlaceShift));
  }
  CF_LANE_FN Lanes take(Lanes entries) {
    state_ = stateAfter(entries);
    refill();
    return entries & (kMaxSymbols - 1);
  }

  /// Does `take` and then `getBits`, and returns the bits. Which lanes the bits leave short does
  /// not depend on the word that the symbol takes, so the two refills need not wait for each other.
  CF_LANE_FN Lanes takeWithBits(Lanes entries, Lanes count) {
    const Lanes taken = stateAfter(entries);
    const Mask first = taken < kLowestState;
    const Lanes raised = select(first, taken << kWordBits, taken);
    const Mask second = shiftRightUnsigned(raised, count) < kLowestState;
    const Lanes refilled = select(first, raised | nextWords(first), raised);
    state_ = shiftRightUnsigned(refilled, count);
    const Lanes bits = refilled - (state_ << count);
    takeWords(second);
    return bits;
  }

  /// Decodes only the active lanes. The others get zero, and their rows may hold anything.
  template <class Table>
  CF_LANE_FN Lanes get(Table table, Lanes rows, Mask active) {
    const Lanes entries = lookUp(table, select(active, rows, 0));
    state_ = select(active, stateAfter(entries), state_);
    refill();
    return select(active, entries & (kMaxSymbols - 1), 0);
  }

  CF_LANE_FN Lanes getBits(Lanes count) {
    const Lanes rest = shiftRightUnsigned(state_, count);
    const Lanes bits = state_ - (rest << count);
    state_ = rest;
    refill();
    return bits;
  }

  /// Returns how many bytes have been read, since the start or the last `resumeAt`.
  CF_LANE_FN size_t position() const { return position_; }

  /// Carries on in a copy of the bytes that are left.
  CF_LANE_FN void resumeAt(const uint8_t* rest, size_t bytes) {
    stream_ = rest;
    size_ = bytes;
    position_ = 0;
  }

  /// Returns whether the stream was used up exactly and every state is back where the encoder
  /// began.
  CF_LANE_FN bool endedCleanly() const {
    return all(state_ == kLowestState) && startedInRange_ && position_ == size_;
  }

 private:
  CF_LANE_FN Lanes stateAfter(Lanes entries) const {
    const Lanes frequency = ((entries >> kSymbolBits) & (kSlots - 1)) + 1;
    return frequency * shiftRightUnsigned(state_, kFrequencyBits) +
           shiftRightUnsigned(entries, kSlotPlaceShift);
  }

  CF_LANE_FN void refill() { takeWords(state_ < kLowestState); }

  CF_LANE_FN void takeWords(Mask wanted) {
    state_ = select(wanted, (state_ << kWordBits) | nextWords(wanted), state_);
  }

  /// Returns the next word for each lane that wants one, in lane order. Zeros follow the stream's
  /// end.
#ifdef CF_CUDA
  CF_LANE_FN Lanes nextWords(Mask wanted) {
    const uint32_t votes = ballot(wanted);
    const size_t at = position_ + part::votesBelowThisLane(votes) * sizeof(uint16_t);
    position_ += __popc(votes) * sizeof(uint16_t);
    return at + 1 < size_ ? stream_[at] | stream_[at + 1] << 8 : 0;
  }
#else
  CF_LANE_FN Lanes nextWords(Mask wanted) {
    uint8_t padded[kStepBytes];
    const uint8_t* const start = __builtin_expect(position_ + kStepBytes <= size_, true)
                                     ? stream_ + position_
                                     : pad(stream_, position_, size_, padded);
    const uint8_t* cursor = start;
    const Lanes words = takeChosenWords(cursor, wanted);
    position_ += static_cast<size_t>(cursor - start);
    return words;
  }

  static constexpr size_t kStepBytes = kGroupLanes * sizeof(uint16_t);

  /// This is a loop and not memcpy, because a call would make the caller keep its vectors in
  /// memory.
  static CF_LANE_FN const uint8_t* pad(const uint8_t* stream, size_t position, size_t size,
                                       uint8_t* padded) {
#pragma GCC unroll 1
    for (size_t i = 0; i < kStepBytes; ++i)
      padded[i] = position + i < size ? stream[position + i] : 0;
    return padded;
  }
#endif

  Lanes state_;
  const uint8_t* stream_;
  size_t size_;
  size_t position_ = 0;
  bool startedInRange_;
};

}  // namespace coldframe::CF_ISA
CF_END_ISA
