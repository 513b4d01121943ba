// Measures what a short sample of a block cannot show: how much of it is a copy of an earlier part.
#pragma once

#include <cstdint>
#include <span>

namespace coldframe::layout {

/// Returns the share of some probes whose bytes also lie earlier in the block. Probes that fall on
/// blank bytes do not count, since every codec gets those for nothing.
double repeatedShare(std::span<const uint8_t> block);

}  // namespace coldframe::layout
