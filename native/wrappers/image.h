// What the filters of whole images share.
#pragma once

#include <array>

#include "common/bytes.h"

namespace coldframe {

/// The samples are little-endian, row by row, with the components of a pixel side by side.
struct ImageLayout {
  static constexpr uint32_t kMaxComponents = 4;

  uint32_t columns = 0;
  uint32_t rows = 0;
  uint32_t components = 0;
  uint32_t sampleBytes = 0;
  bool isSigned = false;

  size_t pixels() const { return size_t{columns} * rows; }
  size_t samples() const { return pixels() * components; }
  size_t bytes() const { return samples() * sampleBytes; }
};

inline void appendBytes(ByteVector& output, Bytes bytes) {
  output.insert(output.end(), bytes.begin(), bytes.end());
}

inline void appendNumber(ByteVector& output, uint64_t value) {
  std::array<uint8_t, kMaxVarintBytes> digits{};
  ByteWriter writer(digits);
  writer.varint(value);
  appendBytes(output, Bytes(digits).first(writer.size()));
}

inline void appendSizedBytes(ByteVector& output, Bytes bytes) {
  appendNumber(output, bytes.size());
  appendBytes(output, bytes);
}

inline void requireWithin(size_t bytes, size_t mostBytes) {
  requireWellFormed(bytes <= mostBytes, "it holds more than it should");
}

}  // namespace coldframe
