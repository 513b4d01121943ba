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
  struct Entry {
    uint16_t symbol = 0;
    uint8_t length = 0;
    /// This many extra bits follow the code, and are added to `base`.
    uint8_t extraBits = 0;
    uint32_t base = 0;
  };

  /// `ranges` belong to the symbols from `firstRanged` on. Any symbols after those are invalid.
  HuffmanDecoder(Bytes lengths, uint32_t firstRanged, std::span<const Range> ranges);

  Entry decode(uint64_t bits) const {
    const Entry entry = table_[lowBits(bits, kTableBits)];
    if (entry.length != 0) [[likely]] {
      return entry;
    }
    return decodeLong(bits);
  }

 private:
  static constexpr uint32_t kTableBits = 10;

  Entry decodeLong(uint64_t bits) const;

  std::array<Entry, 1U << kTableBits> table_;
  /// These hold all symbols in the order of their codes, and how many have each length.
  std::array<Entry, kMaxSymbols> sorted_;
  std::array<uint16_t, kMaxCodeBits + 1> counts_{};
};

}  // namespace coldframe::deflate
