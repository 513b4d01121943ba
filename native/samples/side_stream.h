// A side stream holds what a plane needs besides its integers. It can be as long as the samples, so
// it grows as needed and moves a word at a time. Fields are packed from the lowest bit of each byte
// upwards.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "common/errors.h"

namespace coldframe {

static_assert(std::endian::native == std::endian::little);

/// One `put` or `get` moves at most this many bits, which is a word less what a part-filled byte
/// holds.
constexpr int kMaxFieldBits = 56;

/// 0, -1, 1, -2, ... become 0, 1, 2, 3, ...
constexpr uint64_t zigzag64(int64_t value) {
  return (static_cast<uint64_t>(value) << 1) ^ static_cast<uint64_t>(value >> 63);
}

constexpr int64_t unzigzag64(uint64_t code) {
  return static_cast<int64_t>((code >> 1) ^ (0 - (code & 1)));
}

constexpr uint64_t lowBitsOf(uint64_t value, int count) {
  return value & ((uint64_t{1} << count) - 1);
}

class SideWriter {
 public:
  /// Writes the low `count` bits of `value`.
  void put(uint64_t value, int count) {
    const size_t byte = position_ / 8;
    if (byte + sizeof(uint64_t) > bytes_.size()) bytes_.resize(2 * byte + 64);
    const uint64_t word = partByte_ | lowBitsOf(value, count) << position_ % 8;
    position_ += count;
    partByte_ = word >> 8 * (position_ / 8 - byte);
    std::memcpy(&bytes_[byte], &word, sizeof word);
  }

  /// Does `put` for each of some values, which must have no bits set above their widths.
  template <class Word>
  void putEach(const Word* values, const Word* widths, size_t count) {
    const size_t needed = position_ / 8 + (count + 1) * sizeof(uint64_t);
    if (needed > bytes_.size()) bytes_.resize(2 * needed);
    // The stores cannot alias local copies, so these stay in registers.
    uint8_t* const bytes = bytes_.data();
    size_t position = position_;
    uint64_t pending = partByte_;
    for (size_t i = 0; i < count; ++i) {
      pending |= uint64_t{values[i]} << position % 8;
      std::memcpy(bytes + position / 8, &pending, sizeof pending);
      pending >>= (position % 8 + widths[i]) & ~size_t{7};
      position += widths[i];
    }
    position_ = position;
    partByte_ = pending;
  }

  void putFlag(bool flag) { put(flag ? 1 : 0, 1); }

  /// Works like `put`, for up to 64 bits.
  void putWide(uint64_t value, int count) {
    put(value, count / 2);
    put(value >> count / 2, count - count / 2);
  }

  /// Writes that many zeros, then a one.
  void putUnary(uint64_t value) {
    for (; value >= kMaxFieldBits; value -= kMaxFieldBits) put(0, kMaxFieldBits);
    put(uint64_t{1} << value, static_cast<int>(value) + 1);
  }

  /// Writes the number's bit length in unary, then its bits below the leading one.
  void putNumber(uint64_t value) {
    const int length = static_cast<int>(std::bit_width(value));
    putUnary(length);
    if (length > 1) putWide(value, length - 1);
  }

  void putSigned(int64_t value) { putNumber(zigzag64(value)); }

  /// Writes all but the low `lowBits` bits as a number, then those bits.
  void putScaled(uint64_t value, int lowBits) {
    putNumber(value >> lowBits);
    put(value, lowBits);
  }

  size_t bitCount() const { return position_; }

  /// Drops all that was written after `bitCount()` gave `position`.
  void rewind(size_t position) {
    position_ = position;
    partByte_ = position % 8 == 0 ? 0 : lowBitsOf(bytes_[position / 8], position % 8);
    put(0, 0);
  }

  /// The last byte is filled up with zeros.
  std::span<const uint8_t> bytes() const { return {bytes_.data(), (position_ + 7) / 8}; }

 private:
  std::vector<uint8_t> bytes_;
  size_t position_ = 0;
  uint64_t partByte_ = 0;
};

/// Reads what SideWriter wrote. Reading past the end throws MalformedFrame.
class SideReader {
 public:
  explicit SideReader(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  uint64_t get(int count) {
    const uint64_t value = lowBitsOf(peek(), count);
    skip(count);
    return value;
  }

  template <class Word>
  void getEach(Word* values, const Word* widths, size_t count) {
    // The stores cannot alias a local copy, so it stays in registers.
    SideReader local = *this;
    for (size_t i = 0; i < count; ++i) values[i] = local.get(static_cast<int>(widths[i]));
    *this = local;
  }

  bool getFlag() { return get(1) != 0; }

  uint64_t getWide(int count) {
    const uint64_t low = get(count / 2);
    return low | get(count - count / 2) << count / 2;
  }

  uint64_t getUnary() {
    for (uint64_t value = 0;; value += kMaxFieldBits) {
      const int zeros = std::countr_zero(peek());
      if (zeros < kMaxFieldBits) {
        skip(zeros + 1);
        return value + zeros;
      }
      skip(kMaxFieldBits);
    }
  }

  uint64_t getNumber() {
    const uint64_t length = getUnary();
    requireWellFormed(length <= 64, "a number is longer than 64 bits");
    if (length <= 1) return length;
    return uint64_t{1} << (length - 1) | getWide(static_cast<int>(length) - 1);
  }

  /// Reads a number, and throws MalformedFrame if it exceeds `limit`.
  uint32_t getAtMost(uint32_t limit, const char* message) {
    const uint64_t value = getNumber();
    requireWellFormed(value <= limit, message);
    return static_cast<uint32_t>(value);
  }

  int64_t getSigned() { return unzigzag64(getNumber()); }

  uint64_t getScaled(int lowBits) {
    const uint64_t high = getNumber();
    return high << lowBits | get(lowBits);
  }

  /// Returns whether only the last byte's padding is left.
  bool isAtEnd() const { return position_ + 8 > 8 * bytes_.size() && peek() == 0; }

 private:
  uint64_t peek() const {
    const size_t byte = position_ / 8;
    uint64_t word = 0;
    if (byte + sizeof word <= bytes_.size()) {
      std::memcpy(&word, &bytes_[byte], sizeof word);
    } else {
      std::ranges::copy(bytes_.subspan(byte), reinterpret_cast<uint8_t*>(&word));
    }
    return word >> position_ % 8;
  }

  void skip(int count) {
    requireWellFormed(position_ + count <= 8 * bytes_.size(), "the frame ends too soon");
    position_ += count;
  }

  std::span<const uint8_t> bytes_;
  size_t position_ = 0;
};

}  // namespace coldframe
