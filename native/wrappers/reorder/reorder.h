// The shuffles and predictors of docs/format/simple-filters.md, and the bit shuffle of Blosc. An
// output is as long as its input, and lies apart from it.
#pragma once

#include "common/bytes.h"
#include "wrappers/reorder/kernels.h"

namespace coldframe::reorder {

enum class Direction : uint8_t { kApply, kUndo };

/// Bytes after the last whole element stay where they are.
void shuffleBytes(Direction direction, size_t elementBytes, Bytes input, MutableBytes output);
/// Leaves all as it is unless the number of whole elements is a multiple of 8.
void shuffleBits(Direction direction, size_t elementBytes, Bytes input, MutableBytes output);

/// TIFF's predictor 2.
void differenceIntegers(Direction direction, Row row, Bytes input, MutableBytes output);
/// TIFF's predictor 3. A sample may have any size up to 8 bytes.
void differenceFloats(Direction direction, Row row, Bytes input, MutableBytes output);

}  // namespace coldframe::reorder
