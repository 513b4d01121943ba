// Stores floats as indexes into an even grid. A float that is not the one nearest to its grid point
// gets a correction, which says how many floats away it lies.
#pragma once

#include <cstdint>
#include <span>

#include "samples/side_stream.h"

namespace coldframe {

/// Returns false if no grid saves space, and then `plane` and `side` hold garbage. `Word` is
/// uint32_t or uint64_t.
template <class Word>
bool floatsToGrid(std::span<const Word> words, std::span<int32_t> plane, SideWriter& side);

template <class Word>
void gridToFloats(std::span<int32_t> plane, SideReader& side, std::span<Word> words);

}  // namespace coldframe
