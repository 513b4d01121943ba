// Decodes LZF, and rebuilds it from its content. See docs/format/lzf.md.
#pragma once

#include "common/bytes.h"

namespace coldframe::lzf {

// All of these throw MalformedFrame for input that does not fit, or a result over `mostBytes`.

ByteVector decode(Bytes stored, size_t mostBytes);

/// Lists where a stream departs from the model of its writer.
ByteVector recipeOf(Bytes stored, Bytes content);
ByteVector rebuild(Bytes content, Bytes recipe, size_t mostBytes);

}  // namespace coldframe::lzf
