// Takes FASTA's lines apart, so that wrapping hides no repeat. Any bytes come back exactly.
#pragma once

#include "core/grammar/text.h"

namespace coldframe::grammar {

struct SplitLines {
  /// The kinds, lengths and ends of the lines, entropy-coded.
  Bytes layout;
  /// Each header without its `>`, ended by a line feed.
  Bytes headers;
  /// How many residues lie before each cut.
  std::vector<uint32_t> residueCuts;
};

/// `cuts` are where the files in `source` end; the last is its length. The bytes of all lines but
/// headers go to `residues`, which is as long as `source`.
SplitLines splitLines(ByteSpan source, std::span<const uint32_t> cuts, std::span<uint8_t> residues);

void joinLines(ByteSpan layout, ByteSpan headers, ByteSpan residues, std::span<uint8_t> source);

}  // namespace coldframe::grammar
