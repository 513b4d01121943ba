// Encodes the tokens of a block.
#pragma once

#include <span>

#include "wrappers/deflate/blocks.h"

namespace coldframe::deflate {

/// `content` starts at the first token. Throws if a symbol has no code.
void writeTokens(std::span<const Token> tokens, const uint8_t* content, const CodeLengths& lengths,
                 bool endsBlock, BitWriter& writer);

}  // namespace coldframe::deflate
