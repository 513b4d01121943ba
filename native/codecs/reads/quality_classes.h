// The model predicts 16 symbols, so where there are more qualities, rare neighbours share a class.
// Which member of its class a quality is depends little on context, and has fixed frequencies.
#pragma once

#include <array>

#include "codecs/reads/records.h"
#include "codecs/reads/softmax.h"

namespace coldframe::reads {

class QualityClasses {
 public:
  /// Returns the table that suits these records.
  static ByteVector tableFor(const Records& records);

  /// The table has two bytes for each quality, in ascending order: the quality, and its frequency
  /// less one. A class ends when its frequencies add up to 256.
  explicit QualityClasses(Bytes table);

  uint32_t count() const { return count_; }
  bool areAllSingle() const { return areAllSingle_; }
  uint32_t classOf(uint8_t quality) const { return members_[quality].symbol; }
  /// A quality's place among all, out of 64.
  uint32_t levelOf(uint8_t quality) const { return members_[quality].level; }
  uint8_t firstOf(uint32_t symbol) const { return bySlot_[symbol][0]; }

  /// Writes `quality`, or reads a member of the class `symbol`.
  template <class Coder>
  [[gnu::always_inline]] uint8_t code(Coder& coder, uint32_t symbol, uint8_t quality) const {
    if constexpr (!Coder::kEncodes) {
      const uint32_t slot = coder.peek() >> kSpareBits;
      requireWellFormed(slot < kSlots, "a symbol is out of range");
      quality = bySlot_[symbol][slot];
    }
    coder.narrow(members_[quality].start << kSpareBits, members_[quality].frequency << kSpareBits);
    return quality;
  }

  static constexpr uint32_t kSlots = 256;

 private:
  static constexpr int kSpareBits = kFrequencyBits - 8;

  struct Member {
    uint16_t start, frequency, symbol, level;
  };

  std::array<Member, 256> members_{};
  std::array<std::array<uint8_t, kSlots>, kRowSymbols> bySlot_{};
  uint32_t count_ = 0;
  bool areAllSingle_ = true;
};

}  // namespace coldframe::reads
