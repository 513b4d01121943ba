// Gives symbols the code lengths that each writer's way of building a Huffman tree does.
#pragma once

#include <cstdint>
#include <span>

#include "common/bytes.h"

namespace coldframe::deflate {

/// Each takes how often the symbols occur, and fills in the lengths, which start as zeros.
using LengthsBuilder = void (*)(std::span<const uint32_t> counts, uint32_t maxBits,
                                MutableBytes lengths);

void zlibLengths(std::span<const uint32_t> counts, uint32_t maxBits, MutableBytes lengths);
void libdeflateLengths(std::span<const uint32_t> counts, uint32_t maxBits, MutableBytes lengths);
void isalLengths(std::span<const uint32_t> counts, uint32_t maxBits, MutableBytes lengths);

}  // namespace coldframe::deflate
