// New bases, each coded knowing the few before it.
#pragma once

#include "core/grammar/range_coder.h"

namespace coldframe::grammar {

void encodeBases(RangeEncoder& encoder, ByteSpan bases);
void decodeBases(RangeDecoder& decoder, std::span<uint8_t> bases);

}  // namespace coldframe::grammar
