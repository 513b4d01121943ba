// Stores floats as indexes into an even grid. A float that is not the one nearest to its grid point
// gets a correction, which says how many floats away it lies.
#pragma once

#include <cstdint>
#include <span>

#include "samples/float_word.h"
#include "samples/grid_search.h"
#include "samples/side_stream.h"

namespace coldframe {

/// Returns how many floats lie between `word` and the float that is nearest to a grid point.
template <class Word>
inline std::make_signed_t<Word> correctionAt(Grid grid, double index, Word word) {
  using Format = FloatWord<Word>;
  const Word distance = Format::ordered(word) - Format::ordered(Format::nearest(grid.at(index)));
  return static_cast<std::make_signed_t<Word>>(distance);
}

/// Returns false if no grid saves space, and then `plane` and `side` hold garbage. `Word` is
/// uint32_t or uint64_t.
template <class Word>
bool floatsToGrid(std::span<const Word> words, std::span<int32_t> plane, SideWriter& side);

template <class Word>
void gridToFloats(std::span<int32_t> plane, SideReader& side, std::span<Word> words);

}  // namespace coldframe
