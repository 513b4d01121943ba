// Reads and writes the bits of a scan, highest first. Stuffing is a pass of its own (stuffing.h).
#pragma once

#include <algorithm>

#include "common/bytes.h"

namespace coldframe::jpeg {

constexpr size_t kWordBytes = sizeof(uint64_t);

class BitSource {
 public:
  /// A word must be readable from the byte in which the bits end.
  BitSource(const uint8_t* bytes, size_t bitCount) : bytes_(bytes), bitCount_(bitCount) {}

  /// Returns at least 57 bits, from the top down.
  uint64_t peek() const {
    uint64_t word = 0;
    std::memcpy(&word, bytes_ + std::min(position_, bitCount_) / 8, kWordBytes);
    return __builtin_bswap64(word) << position_ % 8;
  }

  void skip(int width) { position_ += width; }

  /// Takes up to 32 bits.
  uint32_t take(int width) {
    const uint32_t value = topOf(peek(), width);
    skip(width);
    return value;
  }

  size_t position() const { return position_; }

  void requireNotPastEnd() const { requireWellFormed(position_ <= bitCount_, "it ends too soon"); }

  /// A fault among the last bits is put down to the end, which is its likely cause.
  void require(bool holds, const char* fault) const {
    if (!holds) [[unlikely]] {
      throw MalformedFrame(position_ + 16 > bitCount_ ? "it ends too soon" : fault);
    }
  }

  static uint32_t topOf(uint64_t bits, int width) {
    return static_cast<uint32_t>(bits >> 32 << width >> 32);
  }

 private:
  const uint8_t* bytes_;
  size_t bitCount_;
  size_t position_ = 0;
};

/// It stores a whole word at a time, so its buffer needs that much room beyond the bits.
class BitSink {
 public:
  explicit BitSink(uint8_t* bytes) : bytes_(bytes) {}

  /// Writes 1 to 56 bits. `value` must have no higher bit set.
  void put(uint64_t value, int width) {
    recent_ = recent_ << width | value;
    const uint64_t word = __builtin_bswap64(recent_ << (64 - position_ % 8 - width));
    std::memcpy(bytes_ + position_ / 8, &word, kWordBytes);
    position_ += width;
  }

  size_t position() const { return position_; }

  /// Makes room for `count` more bytes in the buffer that it writes to.
  void reserve(ByteVector& buffer, size_t count) {
    const size_t needed = position_ / 8 + count + 2 * kWordBytes;
    if (buffer.size() < needed) buffer.resize(needed);
    bytes_ = buffer.data();
  }

 private:
  uint8_t* bytes_;
  uint64_t recent_ = 0;
  size_t position_ = 0;
};

}  // namespace coldframe::jpeg
