// Reads and writes bits in deflate's order. They move a word at a time, as they carry whole
// streams.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "common/bytes.h"
#include "common/errors.h"

namespace coldframe::deflate {

template <class Word>
Word load(const uint8_t* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// Returns the eight bytes at `at`, with zeros for those past the end.
inline uint64_t wordAt(Bytes bytes, size_t at) {
  uint64_t word = 0;
  if (at + sizeof word <= bytes.size()) [[likely]] {
    return load<uint64_t>(bytes.data() + at);
  }
  for (size_t end = bytes.size(); end > at; --end) word = word << 8 | bytes[end - 1];
  return word;
}

constexpr uint32_t lowBits(uint64_t bits, uint32_t count) {
  return static_cast<uint32_t>(bits & ((uint64_t{1} << count) - 1));
}

constexpr uint32_t bitsToByteEnd(size_t bitPosition) { return (8 - bitPosition % 8) % 8; }

/// Reads zeros past the end, so its user asks `requireInBounds` before it trusts what it read.
class BitReader {
 public:
  BitReader(Bytes bytes, size_t position) : bytes_(bytes), position_(position) {}

  /// Returns at least 57 bits, which is more than any token takes.
  uint64_t peek() const { return wordAt(bytes_, position_ / 8) >> (position_ % 8); }
  void skip(size_t count) { position_ += count; }

  uint32_t take(uint32_t count) {
    const uint32_t value = lowBits(peek(), count);
    skip(count);
    return value;
  }

  size_t position() const { return position_; }
  void requireInBounds() const {
    requireWellFormed(position_ <= bytes_.size() * 8, "it ends too soon");
  }

 private:
  Bytes bytes_;
  size_t position_;
};

class BitWriter {
 public:
  explicit BitWriter(std::span<uint8_t> buffer) : buffer_(buffer) {}

  /// `count` is at most 56, and `bits` has no more bits than that.
  [[gnu::always_inline]] void put(uint64_t bits, uint32_t count) {
    pending_ |= bits << pendingCount_;
    pendingCount_ += count;
    const uint32_t whole = pendingCount_ / 8;
    if (written_ + sizeof pending_ <= buffer_.size()) [[likely]] {
      std::memcpy(buffer_.data() + written_, &pending_, sizeof pending_);
    } else {
      putNearEnd(buffer_.subspan(written_), pending_, whole);
    }
    written_ += whole;
    pending_ >>= whole * 8;
    pendingCount_ %= 8;
  }

  void copy(BitReader from, size_t count) {
    constexpr uint32_t kStep = 32;
    for (; count > kStep; count -= kStep) put(from.take(kStep), kStep);
    put(from.take(static_cast<uint32_t>(count)), static_cast<uint32_t>(count));
  }

  /// The position must be at the start of a byte.
  void putBytes(Bytes bytes) {
    requireWellFormed(bytes.size() <= buffer_.size() - written_, "it rebuilds to too many bytes");
    std::copy(bytes.begin(), bytes.end(), buffer_.begin() + written_);
    written_ += bytes.size();
  }

  size_t position() const { return written_ * 8 + pendingCount_; }

 private:
  [[gnu::noinline]] static void putNearEnd(MutableBytes rest, uint64_t bytes, uint32_t count) {
    requireWellFormed(count <= rest.size(), "it rebuilds to too many bytes");
    for (uint32_t i = 0; i < count; ++i) rest[i] = lowBits(bytes >> (8 * i), 8);
  }

  std::span<uint8_t> buffer_;
  size_t written_ = 0;
  uint64_t pending_ = 0;
  uint32_t pendingCount_ = 0;
};

}  // namespace coldframe::deflate
