// Reads and writes bit fields and Exp-Golomb codes for headers, models and weights. Bits fill bytes
// from the low end.
#pragma once

#include <cstdint>

#include "common/bytes.h"
#include "common/portability.h"

namespace coldframe {

CF_HOST_DEVICE uint32_t zigzag(int32_t value) {
  return static_cast<uint32_t>(value) << 1 ^ static_cast<uint32_t>(value >> 31);
}

CF_HOST_DEVICE int32_t unzigzag(uint32_t value) {
  return static_cast<int32_t>(value >> 1 ^ (0 - (value & 1)));
}

/// An Exp-Golomb code's value and 2^order are each under 2^30.
constexpr int kMaxGolombBits = 30;

/// Stands in for a BitWriter where only the size matters.
struct BitCounter {
  uint32_t count = 0;

  CF_HOST_DEVICE void bits(uint32_t /*value*/, int width) { count += width; }
  CF_HOST_DEVICE void golomb(uint32_t value, int order) {
    count += 2 * bitLength(value + (1U << order)) - 1 - order;
  }
};

class BitWriter {
 public:
  explicit BitWriter(ByteWriter& output) : output_(output) {}

  /// Writes up to 32 bits. `value` must have no higher bit set.
  void bits(uint32_t value, int width) {
    pending_ |= uint64_t{value} << pendingBits_;
    for (pendingBits_ += width; pendingBits_ >= 8; pendingBits_ -= 8, pending_ >>= 8) {
      output_.byte(static_cast<uint8_t>(pending_));
    }
  }

  void golomb(uint32_t value, int order) {
    const uint32_t biased = value + (1U << order);
    const int width = bitLength(biased) - 1;
    bits(1U << (width - order), width - order + 1);
    bits(biased - (1U << width), width);
  }

  /// Pads the last byte with zeros.
  void finish() { bits(0, (8 - pendingBits_) % 8); }

 private:
  ByteWriter& output_;
  uint64_t pending_ = 0;
  int pendingBits_ = 0;
};

class BitReader {
 public:
  explicit BitReader(ByteReader& input) : input_(input) {}

  uint32_t bits(int width) {
    for (; pendingBits_ < width; pendingBits_ += 8)
      pending_ |= uint64_t{input_.byte()} << pendingBits_;
    const auto value = static_cast<uint32_t>(pending_ & ((uint64_t{1} << width) - 1));
    pending_ >>= width;
    pendingBits_ -= width;
    return value;
  }

  uint32_t golomb(int order) {
    int width = order;
    while (bits(1) == 0)
      requireWellFormed(++width <= kMaxGolombBits, "a code in the frame is too long");
    return (1U << width) + bits(width) - (1U << order);
  }

  void finish() const { requireWellFormed(pending_ == 0, "the frame's padding is not zero"); }

 private:
  ByteReader& input_;
  uint64_t pending_ = 0;
  int pendingBits_ = 0;
};

}  // namespace coldframe
