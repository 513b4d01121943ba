// Drives the grammar's decoders with any bytes, for the tests and the fuzzer.
#pragma once

#include "core/errors.h"
#include "core/grammar/lines.h"
#include "core/grammar/nucleotides.h"
#include "core/grammar/table_coder.h"

namespace coldframe::grammar {

/// Whether a decoder took its input. Any other outcome than a refusal is a fault.
template <class Decode>
bool isAccepted(const Decode& decode) {
  try {
    decode();
    return true;
  } catch (const MalformedFrame&) {
    return false;
  }
}

/// Expands a table that may be malformed, after those that it may copy from.
inline bool expands(const Bytes& table, std::vector<ByteSpan> earlier = {}) {
  constexpr uint32_t kLongestTried = 1 << 16;
  return isAccepted([&] {
    Bytes text(std::min(CopyTable::view(table).header.textLength, kLongestTried));
    earlier.insert(earlier.begin(), table);
    expandText(earlier, text);
  });
}

}  // namespace coldframe::grammar
