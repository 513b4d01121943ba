// This is an adaptive binary range coder with its models. The encoder and the decoder have one
// interface: `code` takes the value to write and returns the value read, so each model is written
// once.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "common/bytes.h"

namespace coldframe {

constexpr uint32_t kEvenProbability = 1 << 15;
constexpr uint32_t kMaxSeenBits = 1023;

/// These tell how far a probability moves after `seen` earlier bits, in 65536ths.
inline constexpr auto kLearningRates = [] {
  std::array<uint16_t, kMaxSeenBits + 1> rates{};
  for (uint32_t seen = 0; seen < rates.size(); ++seen) rates[seen] = 65536 / (seen + 2);
  return rates;
}();

/// Estimates the probability that a bit is 1, in 65536ths, as about the mean of the recent bits.
class BitModel {
 public:
  template <class Coder>
  [[gnu::always_inline]] bool code(Coder& coder, bool bit) {
    bit = coder.code(probability_, bit);
    learn(bit);
    return bit;
  }

  uint32_t probability() const { return probability_; }

  /// The bit cannot be predicted, so this uses a mask where a compiler would choose a branch.
  void learn(bool bit) {
    const uint32_t ifOne = 0U - bit;
    const uint32_t distance = (probability_ ^ ifOne) & UINT16_MAX;
    const uint32_t change = distance * kLearningRates[seen_] >> 16;
    probability_ = static_cast<uint16_t>((distance - change) ^ ifOne);
    seen_ += seen_ < kMaxSeenBits;
  }

 private:
  uint16_t probability_ = kEvenProbability;
  uint16_t seen_ = 0;
};

/// This is the range of codes that the bits so far leave open, from `low_` to `low_ + width_`.
class Interval {
 public:
  /// Returns how far above the low end the last code that means 1 lies.
  uint32_t split(uint32_t probability) const {
    return static_cast<uint32_t>(uint64_t{width_} * probability >> 16);
  }

  /// Keeps one side of the split. `ifZero` is all ones if the bit is 0, and zero otherwise.
  void keep(uint32_t ifZero, uint32_t split) {
    low_ += (split + 1) & ifZero;
    width_ = (split ^ ifZero) + (width_ & ifZero);
  }

  bool topByteIsSettled() const { return (low_ ^ (low_ + width_)) >> 24 == 0; }
  uint8_t topByte() const { return low_ >> 24; }

  void dropTopByte() {
    low_ <<= 8;
    width_ = width_ << 8 | UINT8_MAX;
  }

 private:
  uint32_t low_ = 0;
  uint32_t width_ = UINT32_MAX;
};

/// Appends codes to a vector that it does not own, so that a local copy can stay in registers.
class RangeEncoder {
 public:
  explicit RangeEncoder(ByteVector& output) : output_(&output) {}

  bool code(uint32_t probability, bool bit) {
    interval_.keep(bit - 1U, interval_.split(probability));
    for (; interval_.topByteIsSettled(); interval_.dropTopByte()) {
      output_->push_back(interval_.topByte());
    }
    return bit;
  }

  void finish() { output_->push_back(interval_.topByte() + 1); }

 private:
  Interval interval_;
  ByteVector* output_;
};

class RangeDecoder {
 public:
  explicit RangeDecoder(Bytes bytes) : bytes_(bytes) {
    while (read_ < sizeof offset_) pull();
  }

  bool code(uint32_t probability, bool /*unknown*/) { return decodeMask(probability) == 0; }

  /// Decodes a bit, and returns all ones if it is 0 and zero if it is 1.
  uint32_t decodeMask(uint32_t probability) {
    const uint32_t split = interval_.split(probability);
    const auto ifZero = static_cast<uint32_t>((uint64_t{split} - offset_) >> 32);
    interval_.keep(ifZero, split);
    offset_ -= (split + 1) & ifZero;
    for (; interval_.topByteIsSettled(); interval_.dropTopByte()) pull();
    return ifZero;
  }

  void finish() const {
    requireWellFormed(read_ == bytes_.size() + kImpliedZeros, "coded bytes are left over");
  }

 private:
  static constexpr size_t kImpliedZeros = 3;

  void pull() {
    offset_ <<= 8;
    if (read_ < bytes_.size()) {
      offset_ |= bytes_[read_];
    } else {
      requireWellFormed(read_ < bytes_.size() + kImpliedZeros, "coded bytes end early");
    }
    ++read_;
  }

  Bytes bytes_;
  size_t read_ = 0;
  /// This is the coded value less the low end of the interval.
  uint32_t offset_ = 0;
  Interval interval_;
};

/// Codes the low `count` bits of a value, highest first, with no model.
template <class Coder>
uint32_t codePlainBits(Coder& coder, uint32_t count, uint32_t value) {
  uint32_t coded = 0;
  while (count-- > 0) coded = coded << 1 | coder.code(kEvenProbability, (value >> count & 1) != 0);
  return coded;
}

/// Codes a value of up to `Bits` bits, highest first, each in the context of those before it.
template <uint32_t Bits>
class TreeModel {
 public:
  template <class Coder>
  uint32_t code(Coder& coder, uint32_t value, uint32_t count = Bits) {
    uint32_t node = 1;
    for (uint32_t bit = count; bit-- > 0;) {
      node = node << 1 | nodes_[node].code(coder, (value >> bit & 1) != 0);
    }
    return node - (1U << count);
  }

 private:
  std::array<BitModel, size_t{1} << Bits> nodes_;
};

/// Codes a number below 2^32 - 1 as the exponent and mantissa of its successor. Only the first
/// `LearnedBits` of the mantissa have a model.
template <uint32_t LearnedBits>
class NumberModel {
 public:
  template <class Coder>
  uint32_t code(Coder& coder, uint32_t number) {
    const uint32_t successor = number + 1;
    const uint32_t exponent = exponent_.code(coder, std::bit_width(successor) - 1);
    const uint32_t learned = exponent < LearnedBits ? exponent : LearnedBits;
    const uint32_t plain = exponent - learned;
    const uint32_t high = mantissas_[exponent].code(coder, successor >> plain, learned);
    return (1U << exponent | high << plain | codePlainBits(coder, plain, successor)) - 1;
  }

 private:
  static constexpr uint32_t kExponentBits = 5;

  TreeModel<kExponentBits> exponent_;
  std::array<TreeModel<LearnedBits>, 1 << kExponentBits> mantissas_;
};

}  // namespace coldframe
