#pragma once

#include <cstddef>
#include <cstdint>

#include "common/errors.h"

namespace coldframe {

/// The order is that of SAMPLE_ENCODINGS in src/engine/layout/sample-type.ts.
enum class SampleEncoding : uint8_t { Signed, Unsigned, Float, Packed212 };

struct SampleType {
  SampleEncoding encoding;
  int bits;
  bool bigEndian;

  /// Parses a one-byte code, which has the whole bytes in bits 0-3, the encoding in bits 4-5, and
  /// big-endian in bit 6. Throws MalformedFrame unless such samples exist.
  static SampleType ofCode(uint32_t code) {
    const auto encoding = static_cast<SampleEncoding>(code >> 4 & 3);
    const int bytes = static_cast<int>(code & 15);
    const bool packed = encoding == SampleEncoding::Packed212;
    const bool exists = encoding == SampleEncoding::Float ? bytes == 4 || bytes == 8
                                                          : bytes >= 1 && bytes <= (packed ? 1 : 4);
    requireWellFormed(exists && code < 128, "unknown sample type");
    return {encoding, packed ? 12 : 8 * bytes, code >> 6 != 0};
  }

  /// Also takes 64-bit integers and 16-bit floats, which the codecs' own frames never hold.
  static SampleType ofAnyWidth(uint32_t code) {
    const auto encoding = static_cast<SampleEncoding>(code >> 4 & 3);
    const int bytes = static_cast<int>(code & 15);
    const bool isOther = encoding == SampleEncoding::Float
                             ? bytes == 2
                             : bytes == 8 && encoding != SampleEncoding::Packed212;
    return isOther && code < 128 ? SampleType{encoding, 8 * bytes, code >> 6 != 0} : ofCode(code);
  }

  uint32_t code() const {
    return bits / 8 | static_cast<uint32_t>(encoding) << 4 | (bigEndian ? 1 : 0) << 6;
  }

  size_t bytes() const { return bits / 8; }
};

}  // namespace coldframe
