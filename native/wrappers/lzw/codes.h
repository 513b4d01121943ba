// Reads and writes the codes of TIFF's LZW. See docs/format/lzw.md.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "common/bytes.h"

namespace coldframe::lzw {

constexpr uint32_t kClear = 256;
constexpr uint32_t kEnd = 257;
constexpr uint32_t kFirstEntry = 258;
constexpr int kMaxWidth = 12;
constexpr uint32_t kCodeCount = 1 << kMaxWidth;

/// The old form fills bytes from the low end, and widens its codes one code later.
enum class Form : uint8_t { kStandard, kOld };

/// Only the old form's first clear code looks like this.
inline Form formOf(Bytes stored) {
  return stored.size() >= 2 && stored[0] == 0 && stored[1] % 2 == 1 ? Form::kOld : Form::kStandard;
}

/// `count` is the number of strings since the last clear.
inline int codeWidth(Form form, uint32_t count) {
  const uint32_t highest = kFirstEntry + count - (form == Form::kOld ? 1 : 0);
  return static_cast<int>(std::bit_width(std::min(highest, kCodeCount - 1)));
}

class CodeReader {
 public:
  explicit CodeReader(Bytes stored) : stored_(stored), form_(formOf(stored)) {}

  Form form() const { return form_; }
  size_t bitsLeft() const { return 8 * stored_.size() - bit_; }

  /// Bits past the end read as zeros.
  uint32_t peek(int width) const {
    const size_t at = bit_ / 8;
    uint32_t word = 0;
    if (at + sizeof word <= stored_.size()) {
      std::memcpy(&word, &stored_[at], sizeof word);
    } else {
      for (size_t byte = stored_.size(); byte > at; byte--) word = word << 8 | stored_[byte - 1];
    }
    if (form_ == Form::kOld) return word >> bit_ % 8 & ((1U << width) - 1);
    return uint64_t{__builtin_bswap32(word) << bit_ % 8} >> (32 - width);
  }

  void skip(int width) { bit_ += width; }

 private:
  Bytes stored_;
  Form form_;
  size_t bit_ = 0;
};

class CodeWriter {
 public:
  CodeWriter(Form form, MutableBytes room) : room_(room), form_(form) {}

  int bitsToNextByte() const { return -pendingBits_ & 7; }

  void put(uint32_t code, int width) {
    pending_ =
        form_ == Form::kOld ? pending_ | uint64_t{code} << pendingBits_ : pending_ << width | code;
    pendingBits_ += width;
    if (pendingBits_ >= 32) flush(4);
  }

  /// Returns how many bytes were written. They must be whole.
  size_t finish() {
    while (pendingBits_ > 0) flush(1);
    return size_;
  }

 private:
  void flush(int bytes) {
    requireWellFormed(size_ + bytes <= room_.size(), "it is longer than it should be");
    pendingBits_ -= 8 * bytes;
    uint32_t word = pending_;
    if (form_ == Form::kOld) {
      pending_ >>= 8 * bytes;
    } else {
      word = __builtin_bswap32(pending_ >> pendingBits_ << (32 - 8 * bytes));
    }
    std::memcpy(&room_[size_], &word, bytes);
    size_ += bytes;
  }

  MutableBytes room_;
  Form form_;
  size_t size_ = 0;
  uint64_t pending_ = 0;
  int pendingBits_ = 0;
};

}  // namespace coldframe::lzw
