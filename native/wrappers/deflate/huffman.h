// Builds canonical Huffman codes from their lengths.
#pragma once

#include <array>
#include <cstdint>

#include "wrappers/deflate/alphabet.h"
#include "wrappers/deflate/bits.h"

namespace coldframe::deflate {

/// The fixed code has two more symbols than a block may use.
constexpr uint32_t kMaxSymbols = 288;

struct Code {
  /// The bits are in the order in which they are written.
  uint16_t bits = 0;
  uint8_t length = 0;
};

using Codes = std::array<Code, kMaxSymbols>;

/// Throws if the lengths ask for more codes than exist. They may leave some unused.
Codes canonicalCodes(Bytes lengths);

class HuffmanDecoder {
 public:
  /// This says what some bits start with. It is one word, so that it stays in a register.
  class Entry {
   public:
    /// `kUnknown` is a code that is too long for the table, or none at all.
    enum Kind : uint8_t { kUnknown = 0, kPlain = 1, kEnd = 2, kRanged = 4 };

    Entry() = default;
    Entry(Kind kind, uint32_t codeBits, Range range)
        : word_(uint32_t{range.base} << 16 | uint32_t{kind} << 12 | codeBits << 8 |
                (codeBits + range.extraBits)) {}

    bool is(uint32_t kinds) const { return (word_ & kinds << 12) != 0; }
    /// This counts the code and the extra bits after it.
    uint32_t bits() const { return word_ & 63; }
    /// This is a plain symbol, or the lowest value of a range.
    uint32_t base() const { return word_ >> 16; }
    uint32_t value(uint64_t bits) const {
      return base() + (lowBits(bits, this->bits()) >> (word_ >> 8 & 15));
    }

   private:
    uint32_t word_;
  };

  static constexpr uint32_t kMaxTableBits = 11;

  /// `ranges` belong to the symbols from `firstRanged` on. Any symbols after those are invalid.
  HuffmanDecoder(Bytes lengths, uint32_t firstRanged, std::span<const Range> ranges,
                 uint32_t tableBits);

  template <uint32_t kTableBits>
  Entry lookUp(uint64_t bits) const {
    return table_[lowBits(bits, kTableBits)];
  }

  Entry decode(uint64_t bits) const {
    const Entry entry = table_[lowBits(bits, tableBits_)];
    return entry.bits() != 0 ? entry : decodeLong(bits);
  }

  /// Decodes a code that is not in the table, or throws.
  Entry decodeLong(uint64_t bits) const;

 private:
  uint32_t tableBits_;
  std::array<Entry, 1U << kMaxTableBits> table_;
  /// These hold all symbols in the order of their codes, and each length's first place and code.
  std::array<Entry, kMaxSymbols> sorted_;
  std::array<uint32_t, kMaxCodeBits + 2> firstPlaces_{};
  std::array<uint32_t, kMaxCodeBits + 1> firstCodes_;
};

}  // namespace coldframe::deflate
