// A block's recipe names a model, and lists where the block differs from that model's matches. See
// docs/format/lz4.md. Bad input throws MalformedFrame.
#pragma once

#include <cstddef>

#include "common/bytes.h"

namespace coldframe::lz4 {

/// `content` is what `block` decodes to. `earlier` is the recipe of another block, or empty. Its
/// model is tried first.
ByteVector writeRecipe(Bytes block, Bytes content, Bytes earlier);

/// Returns how much of `room` it filled.
size_t rebuildBlock(Bytes content, Bytes recipe, MutableBytes room);

}  // namespace coldframe::lz4
