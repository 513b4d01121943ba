// Drives the grammar's decoders with any bytes, for the tests and the fuzzer.
#pragma once

#include "codecs/grammar/lines.h"
#include "codecs/grammar/nucleotides.h"
#include "codecs/grammar/table_coder.h"
#include "common/errors.h"

namespace coldframe::grammar {

/// Returns whether a decoder accepted its input. It must either do so or throw MalformedFrame.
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
inline bool expands(const ByteVector& table, std::vector<Bytes> earlier = {}) {
  constexpr uint32_t kLongestTried = 1 << 16;
  return isAccepted([&] {
    ByteVector text(std::min(CopyTable::view(table).header.textLength, kLongestTried));
    earlier.insert(earlier.begin(), table);
    expandText(earlier, text);
  });
}

}  // namespace coldframe::grammar
