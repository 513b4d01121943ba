// Defines the tokens of deflate and the symbols that stand for them (RFC 1951, section 3.2.5).
#pragma once

#include <array>
#include <bit>
#include <cstdint>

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
/// content.
struct Token {
  uint16_t length = 1;
  uint16_t distance = 0;

  bool isMatch() const { return distance != 0; }
  bool operator==(const Token&) const = default;
};

constexpr Token matchOf(uint32_t length, uint32_t distance) {
  return {static_cast<uint16_t>(length), static_cast<uint16_t>(distance)};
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

constexpr uint32_t distanceSymbol(uint32_t distance) {
  const uint32_t offset = distance - 1;
  const auto extraBits = static_cast<uint32_t>(std::bit_width(offset | 2U)) - 2;
  return 2 * extraBits + (offset >> extraBits);
}

}  // namespace coldframe::deflate
