#pragma once

#include <array>

#include "wrappers/jpeg/bits.h"

namespace coldframe::jpeg {

/// The codes of the categories of differences. A category that is listed twice has its first code.
class HuffmanTable {
 public:
  static constexpr int kLastCategory = 16;

  struct Code {
    uint16_t bits = 0;
    /// Zero if there is no code.
    uint8_t length = 0;
    uint8_t category = 0;
  };

  explicit HuffmanTable(Bytes table) {
    requireWellFormed(!table.empty(), "a Huffman table is missing");
    const uint8_t* symbol = table.data() + kMaxLength;
    uint32_t bits = 0;
    for (int length = 1; length <= kMaxLength; length++, bits *= 2) {
      for (int count = table[length - 1]; count > 0; count--, bits++, symbol++) {
        if (*symbol <= kLastCategory && codes_[*symbol].length == 0 && bits >> length == 0)
          add({static_cast<uint16_t>(bits), static_cast<uint8_t>(length), *symbol});
      }
    }
  }

  Code codeOf(int category) const { return category <= kLastCategory ? codes_[category] : Code{}; }

  /// Returns the code with which `bits` start, from the top down.
  Code codeAt(uint64_t bits) const {
    const Code quick = lookup_[bits >> (64 - kLookupBits)];
    if (quick.length > 0) [[likely]] {
      return quick;
    }
    for (const Code& code : codes_) {
      if (code.length > 0 && bits >> (64 - code.length) == code.bits) return code;
    }
    return {};
  }

 private:
  static constexpr int kMaxLength = 16;
  static constexpr int kLookupBits = 10;

  void add(Code code) {
    codes_[code.category] = code;
    const int spare = kLookupBits - code.length;
    if (spare >= 0) std::fill_n(&lookup_[code.bits << spare], 1 << spare, code);
  }

  std::array<Code, kLastCategory + 1> codes_{};
  std::array<Code, 1 << kLookupBits> lookup_{};
};

}  // namespace coldframe::jpeg
