// Reads samples of any type as numbers, for viewing them and for guessing their layout.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "samples/float_word.h"
#include "samples/sample_type.h"

namespace coldframe {

class SampleValues {
 public:
  SampleValues(std::span<const uint8_t> bytes, SampleType type) : bytes_(bytes), type_(type) {}

  std::span<const uint8_t> bytes() const { return bytes_; }
  SampleType type() const { return type_; }
  size_t size() const { return bytes_.size() * 8 / type_.bits; }

  /// Returns the stored bits of a sample. `index` must be less than `size()`.
  uint64_t word(size_t index) const {
    if (type_.encoding == SampleEncoding::Packed212) {
      // The middle byte of three holds the high bits of both samples.
      const uint8_t* pair = &bytes_[index / 2 * 3];
      return index % 2 == 0 ? pair[0] | (pair[1] & 0x0f) << 8 : pair[2] | (pair[1] & 0xf0) << 4;
    }
    const size_t width = type_.bytes();
    const uint8_t* sample = &bytes_[index * width];
    uint64_t bits = 0;
    for (size_t at = 0; at < width; ++at) {
      bits = bits << 8 | sample[type_.bigEndian ? at : width - 1 - at];
    }
    return bits;
  }

  /// Returns the number in the low `bits` bits of a word.
  double valueOf(uint64_t word, int bits) const {
    if (type_.encoding == SampleEncoding::Float) {
      if (type_.bits == 16) return Half::valueOf(static_cast<uint16_t>(word));
      return type_.bits == 32 ? std::bit_cast<float>(static_cast<uint32_t>(word))
                              : std::bit_cast<double>(word);
    }
    const int spare = 64 - bits;
    if (type_.encoding == SampleEncoding::Unsigned) {
      return static_cast<double>(word << spare >> spare);
    }
    return static_cast<double>(static_cast<int64_t>(word << spare) >> spare);
  }

  double operator[](size_t index) const { return valueOf(word(index), type_.bits); }

 private:
  std::span<const uint8_t> bytes_;
  SampleType type_;
};

}  // namespace coldframe
