// Decodes the tokens of a block.
#pragma once

#include "wrappers/deflate/blocks.h"

namespace coldframe::deflate {

/// Hands tokens to a sink, which has `hasRoom()`, `literal(byte)` and `match(length, distance,
/// base)`. `base` is the shortest length that the match's symbol stands for. A sink with room takes
/// up to three literals, or two and a match.
class TokenReader {
 public:
  explicit TokenReader(const CodeLengths& lengths)
      : literalLength_(lengths.literalLength, kFirstLengthSymbol, kLengthRanges, kLiteralBits),
        distance_(lengths.distance, 0, kDistanceRanges, kDistanceBits) {}

  /// Reads the tokens that start before `endBit`. Returns whether it came to the end of the block.
  template <class Sink>
  [[gnu::always_inline]] bool read(Bytes input, size_t& bit, size_t endBit, Sink& sink) const {
    if (readFarFromEnd(input.first(std::min(input.size(), endBit / 8)), bit, sink)) return true;
    while (bit < endBit && sink.hasRoom()) {
      const uint64_t bits = BitReader(input, bit).peek();
      const Entry first = literalLength_.decode(bits);
      bit += first.bits();
      if (first.is(Entry::kEnd)) return true;
      if (first.is(Entry::kPlain)) {
        sink.literal(first.base());
        continue;
      }
      const Entry second = distance_.decode(bits >> first.bits());
      bit += second.bits();
      sink.match(first.value(bits), second.value(bits >> first.bits()), first.base());
    }
    return false;
  }

 private:
  using Entry = HuffmanDecoder::Entry;
  static constexpr uint32_t kLiteralBits = HuffmanDecoder::kMaxTableBits;
  static constexpr uint32_t kDistanceBits = 9;

  /// Keeps the next bits in a register, and looks up each code before it tops them up.
  template <class Sink>
  [[gnu::always_inline]] bool readFarFromEnd(Bytes input, size_t& bit, Sink& sink) const {
    constexpr size_t kMargin = 32;
    if (bit / 8 + kMargin > input.size()) return false;
    const uint8_t* next = input.data() + bit / 8;
    const uint8_t* const last = input.data() + input.size() - kMargin;
    uint64_t bits = 0;
    uint32_t count = 0;
    const auto refill = [&] {
      bits |= load<uint64_t>(next) << count;
      next += (63 - count) / 8;
      count |= 56;
    };
    const auto drop = [&](uint32_t used) {
      bits >>= used;
      count -= used;
    };
    refill();
    drop(bit % 8);
    Entry entry = literalLength_.lookUp<kLiteralBits>(bits);
    const auto takeLiteral = [&] {
      if (!entry.is(Entry::kPlain)) return false;
      sink.literal(entry.base());
      drop(entry.bits());
      entry = literalLength_.lookUp<kLiteralBits>(bits);
      return true;
    };

    bool ended = false;
    while (next <= last && sink.hasRoom()) {
      refill();
      if (takeLiteral()) {
        const bool tookSecond = takeLiteral();
        if (tookSecond && takeLiteral()) continue;
        refill();
      }
      if (!entry.is(Entry::kRanged)) [[unlikely]] {
        if (entry.bits() == 0) entry = literalLength_.decodeLong(bits);
        if (takeLiteral()) continue;
        if ((ended = entry.is(Entry::kEnd))) {
          drop(entry.bits());
          break;
        }
      }
      const uint32_t base = entry.base();
      const uint32_t length = entry.value(bits);
      drop(entry.bits());
      entry = distance_.lookUp<kDistanceBits>(bits);
      if (entry.bits() == 0) [[unlikely]] {
        entry = distance_.decodeLong(bits);
      }
      const uint32_t distance = entry.value(bits);
      drop(entry.bits());
      // A refill leaves 64 true bits, though it counts fewer, and a match takes at most 48.
      entry = literalLength_.lookUp<kLiteralBits>(bits);
      sink.match(length, distance, base);
    }
    bit = static_cast<size_t>(next - input.data()) * 8 - count;
    return ended;
  }

  HuffmanDecoder literalLength_;
  HuffmanDecoder distance_;
};

}  // namespace coldframe::deflate
