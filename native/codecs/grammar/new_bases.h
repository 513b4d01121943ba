// Codes new bases, each in the context of the few before it.
#pragma once

#include "codecs/grammar/text.h"
#include "entropy/range_coder.h"

namespace coldframe::grammar {

void encodeBases(RangeEncoder& encoder, Bytes bases);
void decodeBases(RangeDecoder& decoder, std::span<uint8_t> bases);

}  // namespace coldframe::grammar
