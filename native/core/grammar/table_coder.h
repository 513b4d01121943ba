// The entropy-coded form of a copy table. It decodes alone, without the text that it copies.
#pragma once

#include "core/grammar/copy_table.h"

namespace coldframe::grammar {

/// Holds new bases too. Other new bytes are left to a general codec.
Bytes encodeTable(const CopyTable& table);

void decodeTable(ByteSpan coded, ByteSpan otherNewBytes, std::span<uint8_t> table);

/// Its number in its generation, without decoding the rest.
uint32_t blockOfCodedTable(ByteSpan coded);

}  // namespace coldframe::grammar
