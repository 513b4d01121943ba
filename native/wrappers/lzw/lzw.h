// Turns a TIFF strip or tile of LZW into its content and a recipe, and back. See
// docs/format/lzw.md. Each function throws MalformedFrame for bad input or too little room.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/bytes.h"

namespace coldframe::lzw {

/// What decoding learns about a stream.
struct Survey {
  size_t contentBytes = 0;
  /// This counts clear codes, and the end code if there is one.
  size_t codes = 0;
  bool hasEnd = false;
  /// The most strings that came before a clear.
  uint32_t fullestTable = 0;
};

Survey decode(Bytes stored, MutableBytes room);

/// `survey` and `content` are what `decode` gave. `earlier` is another stream's recipe, or empty.
ByteVector writeRecipe(Bytes stored, const Survey& survey, Bytes content, Bytes earlier);

/// Returns how much of `room` it filled.
size_t rebuild(Bytes content, Bytes recipe, MutableBytes room);

}  // namespace coldframe::lzw
