#include "wrappers/deflate/blocks.h"

#include <algorithm>

namespace coldframe::deflate {

CodeLengths fixedLengths() {
  CodeLengths lengths;
  auto& table = lengths.literalLength;
  table.fill(8);
  std::fill(table.begin() + 144, table.begin() + 256, 9);
  std::fill(table.begin() + 256, table.begin() + 280, 7);
  lengths.distance.fill(5);
  return lengths;
}

CodeLengths readTrees(BitReader& reader) {
  namespace tree = tree_alphabet;
  const uint32_t literalLengthCount = kFirstLengthSymbol + reader.take(5);
  const uint32_t distanceCount = 1 + reader.take(5);
  const uint32_t statedCount = tree::kMinStated + reader.take(4);
  requireWellFormed(
      literalLengthCount <= kLiteralLengthSymbols && distanceCount <= kDistanceSymbols,
      "a block has too many symbols");

  std::array<uint8_t, tree::kSymbols> treeLengths{};
  for (uint32_t i = 0; i < statedCount; ++i) {
    treeLengths[tree::kOrder[i]] = static_cast<uint8_t>(reader.take(3));
  }
  // The decoder gives values, not symbols, so those of the runs of zeros are set apart.
  constexpr uint16_t kZerosMark = 256;
  auto runs = tree::kRepeats;
  for (Range& zeros : std::span(runs).subspan(1)) zeros.base += kZerosMark;
  const HuffmanDecoder decoder(treeLengths, tree::kRepeatLast, runs, tree::kMaxCodeBits);

  std::array<uint8_t, kLiteralLengthSymbols + kDistanceSymbols> all{};
  const uint32_t total = literalLengthCount + distanceCount;
  for (uint32_t filled = 0; filled < total;) {
    const uint64_t bits = reader.peek();
    const HuffmanDecoder::Entry entry = decoder.decode(bits);
    reader.skip(entry.bits());
    if (entry.is(HuffmanDecoder::Entry::kPlain)) {
      all[filled++] = static_cast<uint8_t>(entry.base());
      continue;
    }
    const bool repeatsLast = entry.value(bits) < kZerosMark;
    const uint32_t count = entry.value(bits) % kZerosMark;
    requireWellFormed(filled + count <= total && (filled > 0 || !repeatsLast),
                      "a block's code lengths are impossible");
    std::fill_n(all.begin() + filled, count, repeatsLast ? all[filled - 1] : 0);
    filled += count;
  }
  reader.requireInBounds();

  CodeLengths lengths;
  std::copy_n(all.begin(), literalLengthCount, lengths.literalLength.begin());
  std::copy_n(all.begin() + literalLengthCount, distanceCount, lengths.distance.begin());
  return lengths;
}

BlockHeader readBlockHeader(BitReader& reader) {
  BlockHeader header;
  header.last = reader.take(1) != 0;
  header.type = static_cast<BlockType>(reader.take(2));
  reader.requireInBounds();
  switch (header.type) {
    case BlockType::kStored: {
      header.padding = static_cast<uint8_t>(reader.take(bitsToByteEnd(reader.position())));
      header.storedBytes = reader.take(16);
      const uint32_t complement = reader.take(16);
      reader.requireInBounds();
      requireWellFormed((header.storedBytes ^ complement) == kMaxStoredBytes,
                        "a stored block's two lengths disagree");
      return header;
    }
    case BlockType::kFixed:
      header.lengths = fixedLengths();
      return header;
    case BlockType::kDynamic:
      header.lengths = readTrees(reader);
      return header;
  }
  throw MalformedFrame("a block has an unknown type");
}

}  // namespace coldframe::deflate
