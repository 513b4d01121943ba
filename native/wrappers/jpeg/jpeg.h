// Takes lossless JPEG and JPEG-LS streams apart, and rebuilds them. See docs/format/jpeg.md.
#pragma once

#include "wrappers/image.h"

namespace coldframe::jpeg {

enum class Process { kLossless, kLs };

/// Fills `content` and returns the recipe. Throws MalformedFrame for what it could not rebuild.
ByteVector unwrap(Process process, const ImageLayout& layout, Bytes stored, MutableBytes content);

ByteVector rebuild(Process process, const ImageLayout& layout, Bytes content, Bytes recipe,
                   size_t mostBytes);

}  // namespace coldframe::jpeg
