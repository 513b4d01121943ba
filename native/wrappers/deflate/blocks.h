// Reads the parts of a deflate block.
#pragma once

#include <array>
#include <cstdint>

#include "wrappers/deflate/alphabet.h"
#include "wrappers/deflate/bits.h"
#include "wrappers/deflate/huffman.h"

namespace coldframe::deflate {

/// No block header is longer.
constexpr size_t kMaxHeaderBytes = 600;
constexpr uint32_t kMaxStoredBytes = 0xFFFF;

struct CodeLengths {
  std::array<uint8_t, kMaxSymbols> literalLength{};
  std::array<uint8_t, 32> distance{};
};

/// This is the alphabet in which a dynamic block states its code lengths (RFC 1951, section 3.2.7).
namespace tree_alphabet {
constexpr uint32_t kRepeatLast = 16;
constexpr uint32_t kFewZeros = 17;
constexpr uint32_t kManyZeros = 18;
constexpr uint32_t kSymbols = 19;
constexpr uint32_t kMaxCodeBits = 7;
constexpr uint32_t kMinStated = 4;
inline constexpr std::array<Range, 3> kRepeats{{{3, 2}, {3, 3}, {11, 7}}};
inline constexpr std::array<uint8_t, kSymbols> kOrder{16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                      11, 4,  12, 3, 13, 2, 14, 1, 15};
}  // namespace tree_alphabet

struct BlockHeader {
  bool last = false;
  BlockType type = BlockType::kStored;
  /// A stored block has these padding bits before its length, and then that length.
  uint8_t padding = 0;
  uint32_t storedBytes = 0;
  CodeLengths lengths;
};

constexpr uint32_t kBlockTypeBits = 3;

CodeLengths fixedLengths();
/// Reads a dynamic block's trees, from HLIT on.
CodeLengths readTrees(BitReader& reader);
BlockHeader readBlockHeader(BitReader& reader);

}  // namespace coldframe::deflate
