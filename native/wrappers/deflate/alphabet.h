// Defines the tokens of deflate and the symbols that stand for them (RFC 1951, section 3.2.5).
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>

namespace coldframe::deflate {

constexpr uint32_t kWindowBytes = 32768;
constexpr uint32_t kMinMatch = 3;
constexpr uint32_t kMaxMatch = 258;

constexpr uint32_t kEndOfBlock = 256;
constexpr uint32_t kFirstLengthSymbol = 257;
constexpr uint32_t kLengthSymbols = 29;
constexpr uint32_t kLiteralLengthSymbols = kFirstLengthSymbol + kLengthSymbols;
constexpr uint32_t kDistanceSymbols = 30;
constexpr uint32_t kMaxCodeBits = 15;

enum class BlockType : uint8_t { kStored = 0, kFixed = 1, kDynamic = 2 };

/// A token is a match or a literal. A literal has length 1 and distance 0, and its value is in the
/// content. Both fields share a word, which compilers handle better than two halves.
struct Token {
  uint32_t word = 1;

  uint32_t length() const { return word & UINT16_MAX; }
  uint32_t distance() const { return word >> 16; }
  bool isMatch() const { return word > UINT16_MAX; }
  bool operator==(const Token&) const = default;
};

constexpr Token matchOf(uint32_t length, uint32_t distance) { return {length | distance << 16}; }

/// Returns the match or a literal. The choice cannot be predicted, so this makes it with a mask.
constexpr Token matchIf(bool isMatch, uint32_t length, uint32_t distance) {
  return {((matchOf(length, distance).word ^ 1) & (0U - isMatch)) ^ 1};
}

/// Calls `group()` for each `kLiteralGroup` tokens that are all literals, and `one(token)` for the
/// others. Noise is all literals, and loops are much faster for knowing so.
constexpr uint32_t kLiteralGroup = 12;
template <class Group, class One>
[[gnu::always_inline]] inline void visitTokens(std::span<const Token> tokens, Group group,
                                               One one) {
  for (; tokens.size() >= kLiteralGroup; tokens = tokens.subspan(kLiteralGroup)) {
    Token any;
    for (const Token token : tokens.first<kLiteralGroup>()) any.word |= token.word;
    if (!any.isMatch()) {
      group();
      continue;
    }
#pragma GCC unroll 2
    for (const Token token : tokens.first<kLiteralGroup>()) one(token);
  }
  for (const Token token : tokens) one(token);
}

/// This is the range of values that one symbol stands for.
struct Range {
  uint16_t base;
  uint8_t extraBits;
};

/// After the first two groups, each group of symbols has one more extra bit than the last.
template <uint32_t kCount>
constexpr std::array<Range, kCount> doublingRanges(uint32_t base, uint32_t groupSize) {
  std::array<Range, kCount> ranges{};
  for (uint32_t symbol = 0; symbol < kCount; ++symbol) {
    const uint32_t extraBits = symbol < groupSize ? 0 : symbol / groupSize - 1;
    ranges[symbol] = {static_cast<uint16_t>(base), static_cast<uint8_t>(extraBits)};
    base += 1U << extraBits;
  }
  return ranges;
}

inline constexpr auto kDistanceRanges = doublingRanges<kDistanceSymbols>(1, 2);

inline constexpr auto kLengthRanges = [] {
  auto ranges = doublingRanges<kLengthSymbols>(kMinMatch, 4);
  ranges.back() = {kMaxMatch, 0};
  return ranges;
}();

/// Maps each match length to its index in `kLengthRanges`.
inline constexpr auto kRangeOfLength = [] {
  std::array<uint8_t, kMaxMatch + 1> indexes{};
  for (uint8_t index = 0; index < kLengthSymbols; ++index) {
    for (uint32_t length = kLengthRanges[index].base; length <= kMaxMatch; ++length) {
      indexes[length] = index;
    }
  }
  return indexes;
}();

/// A literal has the symbol `kDistanceSymbols`, so that loops over tokens need no branch.
inline uint32_t distanceSymbol(uint32_t distance) {
  static constexpr auto kSymbols = [] {
    std::array<uint8_t, kWindowBytes + 1> symbols{kDistanceSymbols};
    uint8_t* next = symbols.data() + 1;
    for (uint8_t symbol = 0; symbol < kDistanceSymbols; ++symbol) {
      for (uint32_t left = 1U << kDistanceRanges[symbol].extraBits; left > 0; --left)
        *next++ = symbol;
    }
    return symbols;
  }();
  return kSymbols[distance];
}

/// Returns a literal's byte, or a match's length after all of those and the end of a block.
inline uint32_t byteOrLength(Token token, uint32_t byte) {
  return byte ^ ((byte ^ (kEndOfBlock + token.length())) & (0U - token.isMatch()));
}

}  // namespace coldframe::deflate
