// Predicts the Huffman trees that GNU gzip and zlib give a block, and how they write them.
#pragma once

#include <span>

#include "wrappers/deflate/blocks.h"

namespace coldframe::deflate {

/// `content` starts at the first token.
CodeLengths predictLengths(std::span<const Token> tokens, const uint8_t* content);

/// Writes predicted lengths as a dynamic block's trees, from HLIT on.
void writeTrees(const CodeLengths& lengths, BitWriter& writer);

}  // namespace coldframe::deflate
