// Reads and writes bytes with bounds checks. Numbers are little-endian, and a varint is unsigned
// LEB128.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "common/errors.h"

namespace coldframe {

static_assert(std::endian::native == std::endian::little,
              "streams are copied as they lie in memory");

using Bytes = std::span<const uint8_t>;
using MutableBytes = std::span<uint8_t>;
using ByteVector = std::vector<uint8_t>;

constexpr size_t kMaxVarintBytes = 10;

template <class T>
Bytes bytesOf(const T* first, const T* last) {
  return {reinterpret_cast<const uint8_t*>(first), reinterpret_cast<const uint8_t*>(last)};
}

/// Throws MalformedFrame rather than read past the end.
class ByteReader {
 public:
  explicit ByteReader(Bytes bytes) : rest_(bytes) {}

  Bytes bytes(size_t count) {
    requireWellFormed(count <= rest_.size(), "the frame ends too early");
    const Bytes taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }

  template <class T>
  T fixed() {
    T value;
    std::memcpy(&value, bytes(sizeof value).data(), sizeof value);
    return value;
  }

  uint8_t byte() { return bytes(1)[0]; }
  /// Refuses a value above `limit`.
  uint64_t varint(uint64_t limit);
  /// Reads a varint length, then that many bytes.
  Bytes sized() { return bytes(varint(SIZE_MAX)); }

  size_t remaining() const { return rest_.size(); }
  void expectEnd() const { requireWellFormed(rest_.empty(), "the frame has bytes left over"); }

 private:
  Bytes rest_;
};

/// Throws std::invalid_argument rather than write past the end.
class ByteWriter {
 public:
  explicit ByteWriter(MutableBytes buffer) : buffer_(buffer) {}

  /// Returns the next `count` bytes, for the caller to fill.
  MutableBytes reserve(size_t count) {
    requireArgument(count <= buffer_.size() - size_, "the output buffer is too small");
    size_ += count;
    return buffer_.subspan(size_ - count, count);
  }

  void bytes(Bytes source) {
    if (!source.empty()) std::memcpy(reserve(source.size()).data(), source.data(), source.size());
  }

  template <class T>
  void fixed(T value) {
    bytes(bytesOf(&value, &value + 1));
  }

  void byte(uint8_t value) { reserve(1)[0] = value; }
  void varint(uint64_t value);

  void sized(Bytes source) {
    varint(source.size());
    bytes(source);
  }

  size_t size() const { return size_; }

 private:
  MutableBytes buffer_;
  size_t size_ = 0;
};

}  // namespace coldframe
