// Turns alignments into a copy table that is exact, and that nests no deeper than a reader allows.
#pragma once

#include "codecs/grammar/aligner.h"

namespace coldframe::grammar {

/// For each segment of a block, this bounds the number of copies between it and new bytes.
using Depths = std::vector<uint8_t>;

struct BuiltTable {
  TableParts parts;
  Depths depths;
};

/// `depths` are those of the earlier blocks. The text's wildcards become the bases that the table
/// gives there.
BuiltTable buildTable(const Sources& sources, std::span<const Depths> depths,
                      std::span<const Alignment> alignments);

/// Returns the depths of a table that was read back, and whose text could be expanded.
Depths depthsOf(const CopyTable& table, std::span<const CopyTable* const> earlier,
                std::span<const Depths> depths);

/// Returns upper bounds on a table's depths, for when its sources cannot be read.
Depths worstDepthsOf(const CopyTable& table);

}  // namespace coldframe::grammar
