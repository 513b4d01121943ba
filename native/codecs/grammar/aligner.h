// Extends anchors into long copies with substitutions. It sweeps the text once, follows a few
// diagonals at a time, and keeps the cheapest way to reach each position. Anchors that cost more
// than they save are dropped, which inlines their rules.
#pragma once

#include "codecs/grammar/anchors.h"
#include "codecs/grammar/sources.h"

namespace coldframe::grammar {

/// This is a range of text that is similar enough to its source to be worth copying.
using Alignment = Anchor;

/// The alignments are in order and do not overlap.
std::vector<Alignment> align(const Sources& sources, std::span<const Anchor> anchors);

}  // namespace coldframe::grammar
