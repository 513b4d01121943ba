// Unpacks samples that do not fill whole bytes, and packs them again. See docs/format/packings.md.
#pragma once

#include <cstdint>

#include "common/bytes.h"

namespace coldframe::packing {

struct BitRows {
  uint32_t bits;
  /// Each row starts at a byte. The last may have fewer samples.
  uint32_t rowSamples;
  bool highBitFirst;
  bool isSigned;
};

struct Unpacked {
  ByteVector content;
  /// This holds the bits that fill each row's last byte, or is empty if all of them are zero.
  ByteVector padding;
};

// All of these throw MalformedFrame for input that does not fit, or a result over `mostBytes`.

Unpacked unpackBits(BitRows rows, Bytes stored, size_t mostBytes);
ByteVector packBits(BitRows rows, Bytes content, Bytes padding, size_t mostBytes);

/// `form` is the start of an `offset-bits` recipe, and `width` the bytes in a sample.
ByteVector unpackOffsets(Bytes stored, Bytes form, uint32_t width, size_t count);
ByteVector packOffsets(Bytes content, Bytes form, uint32_t width);

/// Moves the bits of each four bytes from their places in WFDB's format 310 to those in 311, or
/// back.
ByteVector from310(Bytes stored);
ByteVector to310(Bytes content);

/// Adds up each channel's signed bytes, as 16-bit words.
ByteVector sumSteps(uint32_t channels, Bytes stored, size_t mostBytes);
ByteVector takeSteps(uint32_t channels, Bytes content);

}  // namespace coldframe::packing
