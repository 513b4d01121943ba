// Entropy-codes a copy table. The result can be decoded without the text that it copies.
#pragma once

#include "codecs/grammar/copy_table.h"

namespace coldframe::grammar {

/// The result includes new bases. Other new bytes are left to a general codec.
ByteVector encodeTable(const CopyTable& table);

void decodeTable(Bytes coded, Bytes otherNewBytes, std::span<uint8_t> table);

/// Returns the block's number in its generation, without decoding the rest.
uint32_t blockOfCodedTable(Bytes coded);

}  // namespace coldframe::grammar
