#include "wrappers/deflate/huffman.h"

namespace coldframe::deflate {
namespace {

uint16_t reversed(uint32_t code, uint32_t length) {
  uint32_t result = 0;
  for (uint32_t bit = 0; bit < length; ++bit) result = result << 1 | (code >> bit & 1);
  return static_cast<uint16_t>(result);
}

}  // namespace

Codes canonicalCodes(Bytes lengths) {
  std::array<uint32_t, kMaxCodeBits + 1> counts{};
  for (const uint8_t length : lengths) ++counts[length];

  std::array<uint32_t, kMaxCodeBits + 1> next{};
  uint32_t code = 0;
  for (uint32_t length = 1; length <= kMaxCodeBits; ++length) {
    next[length] = code;
    code += counts[length];
    requireWellFormed(code <= 1U << length, "a Huffman code has too many symbols");
    code *= 2;
  }

  Codes codes;
  for (size_t symbol = 0; symbol < lengths.size(); ++symbol) {
    const uint8_t length = lengths[symbol];
    if (length != 0) codes[symbol] = {reversed(next[length]++, length), length};
  }
  return codes;
}

HuffmanDecoder::HuffmanDecoder(Bytes lengths, uint32_t firstRanged, std::span<const Range> ranges) {
  const Codes codes = canonicalCodes(lengths);
  for (const uint8_t length : lengths) ++counts_[length];
  std::array<uint32_t, kMaxCodeBits + 1> next{};
  for (uint32_t length = 1; length < kMaxCodeBits; ++length) {
    next[length + 1] = next[length] + counts_[length];
  }

  for (uint32_t symbol = 0; symbol < firstRanged + ranges.size(); ++symbol) {
    const Code code = codes[symbol];
    if (code.length == 0) continue;
    const Range range = symbol < firstRanged ? Range{} : ranges[symbol - firstRanged];
    const Entry entry{static_cast<uint16_t>(symbol), code.length, range.extraBits, range.base};
    sorted_[next[code.length]++] = entry;
    if (code.length > kTableBits) continue;
    for (size_t slot = code.bits; slot < table_.size(); slot += size_t{1} << code.length) {
      table_[slot] = entry;
    }
  }
}

HuffmanDecoder::Entry HuffmanDecoder::decodeLong(uint64_t bits) const {
  Entry entry;
  uint32_t skipped = 0;
  uint32_t rank = 0;
  for (uint32_t length = 1; length <= kMaxCodeBits; ++length, bits >>= 1) {
    rank = rank * 2 + lowBits(bits, 1);
    if (rank < counts_[length]) {
      entry = sorted_[skipped + rank];
      break;
    }
    rank -= counts_[length];
    skipped += counts_[length];
  }
  requireWellFormed(entry.length != 0, "it holds a code that stands for nothing");
  return entry;
}

}  // namespace coldframe::deflate
