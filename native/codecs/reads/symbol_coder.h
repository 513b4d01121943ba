// A range coder for symbols whose frequencies are out of 2^15. It moves 16-bit words.
#pragma once

#include <cstdint>
#include <vector>

#include "common/bytes.h"

namespace coldframe::reads {

constexpr int kFrequencyBits = 15;
constexpr uint64_t kFullRange = uint64_t{1} << 48;
constexpr uint64_t kLeastRange = uint64_t{1} << 32;

class SymbolEncoder {
 public:
  static constexpr bool kEncodes = true;

  explicit SymbolEncoder(std::vector<uint16_t>& words) : words_(&words) {}

  void narrow(uint32_t start, uint32_t frequency) {
    const uint64_t unit = range_ >> kFrequencyBits;
    low_ += unit * start;
    range_ = unit * frequency;
    if (range_ < kLeastRange) shiftOut();
  }

  void finish() {
    for (int word = 0; word < 3; ++word) shiftOut();
  }

 private:
  void shiftOut() {
    if (low_ >= kFullRange) {
      for (auto word = words_->rbegin(); ++*word == 0;) ++word;
    }
    words_->push_back(static_cast<uint16_t>(low_ >> 32));
    low_ = low_ % kLeastRange << 16;
    range_ <<= 16;
  }

  std::vector<uint16_t>* words_;
  uint64_t low_ = 0;
  uint64_t range_ = kFullRange;
};

class SymbolDecoder {
 public:
  static constexpr bool kEncodes = false;

  explicit SymbolDecoder(Bytes bytes) : words_(bytes) {
    for (int word = 0; word < 3; ++word) shiftIn();
  }

  /// Returns a number that lies among the frequencies of the next symbol.
  uint32_t peek() const { return static_cast<uint32_t>(offset_ / (range_ >> kFrequencyBits)); }

  void narrow(uint32_t start, uint32_t frequency) {
    const uint64_t unit = range_ >> kFrequencyBits;
    offset_ -= unit * start;
    range_ = unit * frequency;
    if (range_ >= kLeastRange) return;
    shiftIn();
    range_ <<= 16;
  }

  void finish() const { words_.expectEnd(); }

 private:
  void shiftIn() { offset_ = offset_ << 16 | words_.fixed<uint16_t>(); }

  ByteReader words_;
  uint64_t offset_ = 0;
  uint64_t range_ = kFullRange;
};

}  // namespace coldframe::reads
