// Predicts the Huffman trees that a writer gives a block, and how it writes them.
#pragma once

#include <span>

#include "wrappers/deflate/blocks.h"

namespace coldframe::deflate {

/// Up to 1.14, libdeflate gave a block without matches no distance codes. Later it gave it two.
enum class TreeStyle : uint8_t { kZlib, kLibdeflate, kOldLibdeflate, kIsal };
inline constexpr std::array kTreeStyles{TreeStyle::kZlib, TreeStyle::kLibdeflate,
                                        TreeStyle::kOldLibdeflate, TreeStyle::kIsal};

struct SymbolCounts {
  std::array<uint32_t, kLiteralLengthSymbols> literalLength{};
  std::array<uint32_t, kDistanceSymbols> distance{};
};

/// Counts the end of the block too. `content` starts at the first token.
SymbolCounts countSymbols(std::span<const Token> tokens, const uint8_t* content);

CodeLengths predictLengths(const SymbolCounts& counts, TreeStyle style);

/// Writes lengths as a dynamic block's trees, from HLIT on.
void writeTrees(const CodeLengths& lengths, TreeStyle style, BitWriter& writer);

}  // namespace coldframe::deflate
