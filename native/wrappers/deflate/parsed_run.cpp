#include "wrappers/deflate/parsed_run.h"

#include <cstdlib>

#include "wrappers/deflate/token_reader.h"

namespace coldframe::deflate {
namespace {

constexpr const char* kMisfit = "its blocks do not fit their content";
/// A sink with room takes this many tokens before it is asked again.
constexpr size_t kSpareTokens = 3;

/// These bound the memory that a run's blocks take.
constexpr size_t kSpareBlocks = 100'000;
constexpr size_t kMinMeanBlockBytes = 32;

struct TokenSink {
  Token* next;
  uint32_t position;
  uint32_t end;

  bool hasRoom() const { return position <= end; }
  void literal(uint32_t /*byte*/) {
    *next++ = {};
    ++position;
  }
  void match(uint32_t length, uint32_t distance, uint32_t base) {
    requireWellFormed(distance <= position, kMisfit);
    requireWellFormed(length != kMaxMatch || base == kMaxMatch,
                      "it spells the longest match in a way that no usual compressor does");
    *next++ = matchOf(length, distance);
    position += length;
  }
};

/// Returns what `write` writes, padded with zeros to whole bytes.
template <class Write>
ByteVector treeBytes(Write write) {
  ByteVector bytes(kMaxHeaderBytes);
  BitWriter writer(bytes);
  write(writer);
  writer.put(0, bitsToByteEnd(writer.position()));
  return {bytes.begin(), bytes.begin() + writer.position() / 8};
}

ByteVector spelled(const CodeLengths& lengths, TreeStyle style) {
  return treeBytes([&](BitWriter& writer) { writeTrees(lengths, style, writer); });
}

/// Trees say where they end, so equal bytes mean equal bits.
bool predicts(TreeStyle style, const SymbolCounts& counts, const ByteVector& trees) {
  return spelled(predictLengths(counts, style), style) == trees;
}

}  // namespace

ParsedRun::ParsedRun(const RunSource& source, RunContent content, TreeStyle likelyStyle)
    : content(content),
      memory_(static_cast<Token*>(std::malloc((content.size() + kSpareTokens) * sizeof(Token)))),
      style_(likelyStyle) {
  if (!memory_) throw std::bad_alloc();
  tokens = {memory_.get(), size_t{0}};
  uint32_t position = content.historyBytes;
  for (size_t bit = source.startBit; bit < source.endBit;) {
    const bool isContinued = source.state.insideBlock && blocks.empty();
    BitReader reader(source.bytes, bit);
    const BlockHeader header = isContinued ? source.state.header : readBlockHeader(reader);
    const size_t treesStart = bit + kBlockTypeBits;
    const size_t treesEnd = bit = reader.position();

    requireWellFormed(blocks.size() < kSpareBlocks + content.size() / kMinMeanBlockBytes,
                      "it has too many tiny blocks");
    ParsedBlock& block = blocks.emplace_back();
    block.head = {BlockKind::kStored, header.last, isContinued};
    block.start = position;
    if (header.type == BlockType::kStored) {
      requireWellFormed(!isContinued, "it is cut inside a stored block");
      block.padding = header.padding;
      block.end = position + header.storedBytes;
      bit += size_t{header.storedBytes} * 8;
    } else {
      block.head.kind = BlockKind::kFixed;
      parseTokens(source, header.lengths, bit, block);
    }
    BitReader(source.bytes, bit).requireInBounds();
    requireWellFormed((position = block.end) <= content.end(), kMisfit);
    if (header.type == BlockType::kDynamic) {
      const auto copy = [&](BitWriter& writer) {
        writer.copy(BitReader(source.bytes, treesStart), treesEnd - treesStart);
      };
      explainTrees(isContinued ? spelled(header.lengths, TreeStyle::kZlib) : treeBytes(copy),
                   block);
    }
    if (header.last) {
      finalPadding = static_cast<uint8_t>(BitReader(source.bytes, bit).take(bitsToByteEnd(bit)));
      break;
    }
  }
  requireWellFormed(position == content.end(), kMisfit);
}

void ParsedRun::parseTokens(const RunSource& source, const CodeLengths& lengths, size_t& bit,
                            ParsedBlock& block) {
  Token* const first = memory_.get() + tokens.size();
  TokenSink sink{first, block.start, content.end()};
  size_t local = bit;
  block.head.isUnfinished = !TokenReader(lengths).read(source.bytes, local, source.endBit, sink);
  bit = local;
  block.tokens = {first, sink.next};
  block.end = sink.position;
  tokens = {memory_.get(), sink.next};
}

void ParsedRun::explainTrees(ByteVector trees, ParsedBlock& block) {
  if (!block.head.isContinued && !block.head.isUnfinished) {
    const SymbolCounts counts = countSymbols(block.tokens, content.window.data() + block.start);
    for (size_t tried = 0; tried < kTreeStyles.size(); ++tried) {
      const size_t index = (static_cast<size_t>(style_) + tried) % kTreeStyles.size();
      if (!predicts(kTreeStyles[index], counts, trees)) continue;
      style_ = kTreeStyles[index];
      block.head.kind = kPredictedKinds[index];
      if (!firstPredictedTrees_.empty()) return;
      firstPredictedTrees_ = std::move(trees);
      firstPredictedCounts_ = counts;
      return;
    }
  }
  block.head.kind = BlockKind::kStatedTrees;
  block.statedTrees = std::move(trees);
}

bool ParsedRun::mayHaveStyle(TreeStyle style) const {
  return firstPredictedTrees_.empty() ||
         predicts(style, firstPredictedCounts_, firstPredictedTrees_);
}

}  // namespace coldframe::deflate
