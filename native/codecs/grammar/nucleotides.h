// Turns residues into bases, so that masking, RNA and odd letters hide no repeat.
#pragma once

#include <optional>

#include "codecs/grammar/text.h"

namespace coldframe::grammar {

/// Writes a base or kWildcard for each residue, and returns what it takes to spell them again.
/// Returns nothing if the residues are not mostly nucleotides.
std::optional<ByteVector> splitNucleotides(Bytes residues, std::span<uint8_t> bases);

void joinNucleotides(Bytes spelling, Bytes bases, std::span<uint8_t> residues);

}  // namespace coldframe::grammar
