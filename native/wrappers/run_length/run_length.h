// Takes TIFF's PackBits and DICOM's RLE apart, and rebuilds them. See docs/format/run-length.md.
// Each `unwrap` fills `content` and returns the recipe. `earlier` is another recipe, or nothing.
#pragma once

#include "wrappers/image.h"

namespace coldframe::run_length {

/// `content` has the length that `expandedBytes` gives.
ByteVector unwrapStrip(size_t rowBytes, Bytes stored, MutableBytes content, Bytes earlier);
ByteVector rebuildStrip(size_t rowBytes, Bytes content, Bytes recipe, size_t mostBytes);

ByteVector unwrapFrame(const ImageLayout& layout, Bytes stored, MutableBytes content,
                       Bytes earlier);
ByteVector rebuildFrame(const ImageLayout& layout, Bytes content, Bytes recipe, size_t mostBytes);

}  // namespace coldframe::run_length
