// Separates the sequence of GenBank, EMBL and GFF3 files from the text around it. See
// docs/format/flat-file.md.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/bytes.h"

namespace coldframe::flat_file {

struct Parts {
  ByteVector layout;
  ByteVector text;
  ByteVector residues;
  /// This holds how many residues lie before each cut.
  std::vector<uint32_t> residueCuts;
};

/// `cuts` are where each file's part of `source` ends. Any bytes can be split.
Parts split(Bytes source, std::span<const uint32_t> cuts);

/// Fills `source`, or throws MalformedFrame.
void join(Bytes layout, Bytes text, Bytes residues, MutableBytes source);

}  // namespace coldframe::flat_file
