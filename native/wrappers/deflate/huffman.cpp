#include "wrappers/deflate/huffman.h"

#include <algorithm>

namespace coldframe::deflate {
namespace {

using PerLength = std::array<uint32_t, kMaxCodeBits + 1>;

constexpr auto kReversedBytes = [] {
  std::array<uint8_t, 256> bytes{};
  for (uint32_t byte = 1; byte < bytes.size(); ++byte) {
    bytes[byte] = static_cast<uint8_t>(bytes[byte / 2] >> 1 | byte << 7);
  }
  return bytes;
}();

/// Reverses the low `length` bits of `code`.
uint16_t reversed(uint32_t code, uint32_t length) {
  const uint32_t word = kReversedBytes[code & 255] << 8 | kReversedBytes[code >> 8 & 255];
  return static_cast<uint16_t>(word >> (16 - length));
}

PerLength countLengths(Bytes lengths) {
  PerLength counts{};
  for (const uint8_t length : lengths) {
    if (length != 0) ++counts[length];
  }
  return counts;
}

PerLength firstCodesOf(const PerLength& counts) {
  PerLength firstCodes{};
  uint32_t code = 0;
  for (uint32_t length = 1; length <= kMaxCodeBits; ++length) {
    firstCodes[length] = code;
    code += counts[length];
    requireWellFormed(code <= 1U << length, "a Huffman code has too many symbols");
    code *= 2;
  }
  return firstCodes;
}

}  // namespace

Codes canonicalCodes(Bytes lengths) {
  PerLength next = firstCodesOf(countLengths(lengths));
  Codes codes;
  for (size_t symbol = 0; symbol < lengths.size(); ++symbol) {
    const uint8_t length = lengths[symbol];
    if (length != 0) codes[symbol] = {reversed(next[length]++, length), length};
  }
  return codes;
}

HuffmanDecoder::HuffmanDecoder(Bytes lengths, uint32_t firstRanged, std::span<const Range> ranges,
                               uint32_t tableBits)
    : tableBits_(tableBits) {
  const PerLength counts = countLengths(lengths);
  firstCodes_ = firstCodesOf(counts);
  for (uint32_t length = 1; length <= kMaxCodeBits; ++length) {
    firstPlaces_[length + 1] = firstPlaces_[length] + counts[length];
  }
  auto next = firstPlaces_;
  for (size_t symbol = 0; symbol < lengths.size(); ++symbol) {
    const uint32_t length = lengths[symbol];
    if (length == 0) continue;
    Entry& entry = sorted_[next[length]++] = {};
    if (symbol < firstRanged) {
      entry = {symbol == kEndOfBlock ? Entry::kEnd : Entry::kPlain,
               length,
               {static_cast<uint16_t>(symbol), 0}};
    } else if (symbol - firstRanged < ranges.size()) {
      entry = {Entry::kRanged, length, ranges[symbol - firstRanged]};
    }
  }

  // The table for one more bit is two copies of the last, with the codes of that length added.
  table_[0] = {};
  for (uint32_t length = 1; length <= tableBits; ++length) {
    const size_t half = size_t{1} << (length - 1);
    std::copy_n(table_.begin(), half, table_.begin() + half);
    for (uint32_t rank = 0; rank < counts[length]; ++rank) {
      table_[reversed(firstCodes_[length] + rank, length)] = sorted_[firstPlaces_[length] + rank];
    }
  }
}

HuffmanDecoder::Entry HuffmanDecoder::decodeLong(uint64_t bits) const {
  const uint32_t longest = reversed(lowBits(bits, kMaxCodeBits), kMaxCodeBits);
  Entry entry{};
  for (uint32_t length = tableBits_ + 1; length <= kMaxCodeBits; ++length) {
    const uint32_t rank = (longest >> (kMaxCodeBits - length)) - firstCodes_[length];
    if (rank >= firstPlaces_[length + 1] - firstPlaces_[length]) continue;
    entry = sorted_[firstPlaces_[length] + rank];
    break;
  }
  requireWellFormed(entry.bits() != 0, "it holds a code that stands for nothing");
  return entry;
}

}  // namespace coldframe::deflate
