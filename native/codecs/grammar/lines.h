// Separates FASTA into headers, residues and line layout, so that line wrapping hides no repeat.
// Any input is restored exactly.
#pragma once

#include "codecs/grammar/text.h"

namespace coldframe::grammar {

struct SplitLines {
  /// These are the kinds, lengths and ends of the lines, entropy-coded.
  ByteVector layout;
  /// These are the headers, each without its `>` and ended by a line feed.
  ByteVector headers;
  /// For each cut, this is the number of residues before it.
  std::vector<uint32_t> residueCuts;
};

/// `cuts` are where the files in `source` end; the last is its length. The bytes of all lines but
/// headers go to `residues`, which is as long as `source`.
SplitLines splitLines(Bytes source, std::span<const uint32_t> cuts, std::span<uint8_t> residues);

void joinLines(Bytes layout, Bytes headers, Bytes residues, std::span<uint8_t> source);

}  // namespace coldframe::grammar
