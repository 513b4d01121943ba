// Compares a run of deflate blocks with the prediction, and writes down the differences.
#include <algorithm>
#include <limits>

#include "wrappers/deflate/blocks.h"
#include "wrappers/deflate/script.h"
#include "wrappers/deflate/trees.h"

namespace coldframe::deflate {
namespace {

/// Settings are tried until they have mispredicted this many tokens.
constexpr size_t kTrialMispredictions = 256;
/// Settings that get this much content right for each misprediction end the trials. Even the right
/// ones mispredict a token or two where a compressor flushed, which pigz does every 128 KiB.
constexpr size_t kBytesPerAllowedMisprediction = 48 * 1024;
constexpr size_t kMispredictionsAtEnds = 1;

struct Block {
  BlockKind kind = BlockKind::kStored;
  bool last = false;
  uint8_t padding = 0;
  /// This is the number of tokens, or of bytes in a stored block.
  uint32_t count = 0;
  size_t treesStart = 0;
  size_t treesEnd = 0;
};

struct ParsedRun {
  std::vector<Block> blocks;
  std::vector<Token> tokens;
  uint8_t finalPadding = 0;
};

/// Returns the bits from `start` to `end`, moved to the start of a byte and padded with zeros.
std::vector<uint8_t> bitsBetween(Bytes bytes, size_t start, size_t end) {
  std::vector<uint8_t> bits((end - start + 7) / 8);
  BitWriter writer(bits);
  writer.copy(BitReader(bytes, start), end - start);
  writer.put(0, bitsToByteEnd(writer.position()));
  return bits;
}

bool treesArePredicted(Bytes source, const Block& block, const CodeLengths& predicted) {
  std::array<uint8_t, kMaxHeaderBytes> bits{};
  BitWriter writer(bits);
  writeTrees(predicted, writer);
  if (writer.position() != block.treesEnd - block.treesStart) return false;
  writer.put(0, bitsToByteEnd(writer.position()));
  const std::vector<uint8_t> actual = bitsBetween(source, block.treesStart, block.treesEnd);
  return std::equal(actual.begin(), actual.end(), bits.begin());
}

/// Appends a block's tokens, and returns the position after them.
size_t parseTokens(BitReader& reader, const CodeLengths& lengths, size_t position, size_t end,
                   std::vector<Token>& tokens) {
  const TokenReader items(lengths);
  for (;;) {
    const TokenReader::Item item = items.read(reader);
    if (item.symbol == kEndOfBlock) return position;
    requireWellFormed(item.distance <= position && position + item.length <= end,
                      "its blocks do not fit their content");
    requireWellFormed(item.length != kMaxMatch || item.symbol == kLiteralLengthSymbols - 1,
                      "it spells the longest match in a way that no usual compressor does");
    tokens.push_back(matchOf(item.length, item.distance));
    position += item.length;
  }
}

ParsedRun parseRun(RunSource source, RunContent content) {
  ParsedRun run;
  BitReader reader(source.bytes, source.startBit);
  size_t position = content.historyBytes;
  while (reader.position() < source.endBit) {
    Block& block = run.blocks.emplace_back();
    block.treesStart = reader.position() + kBlockTypeBits;
    const BlockHeader header = readBlockHeader(reader);
    block.treesEnd = reader.position();
    block.last = header.last;
    if (header.type == BlockType::kStored) {
      block.padding = header.padding;
      block.count = header.storedBytes;
      reader.skip(size_t{header.storedBytes} * 8);
      position += header.storedBytes;
    } else {
      const size_t firstToken = run.tokens.size();
      const size_t start = position;
      position = parseTokens(reader, header.lengths, start, content.window.size(), run.tokens);
      const auto tokens = std::span(run.tokens).subspan(firstToken);
      block.count = static_cast<uint32_t>(tokens.size());
      block.kind = BlockKind::kFixed;
      if (header.type == BlockType::kDynamic) {
        const CodeLengths predicted = predictLengths(tokens, content.window.data() + start);
        block.kind = treesArePredicted(source.bytes, block, predicted) ? BlockKind::kPredictedTrees
                                                                       : BlockKind::kStatedTrees;
      }
    }
    reader.requireInBounds();
    requireWellFormed(position <= content.window.size(), "its blocks do not fit their content");
    if (block.last) {
      run.finalPadding = static_cast<uint8_t>(reader.take(bitsToByteEnd(reader.position())));
      break;
    }
  }
  requireWellFormed(position == content.window.size(), "its blocks do not fit their content");
  return run;
}

/// A trial is one attempt to describe a run with given settings. It can pause, and go on if it
/// wins.
class Trial {
 public:
  Trial(RunSource source, const ParsedRun& run, RunContent content, Settings settings)
      : source_(source), run_(&run), matcher_(content.window, content.historyBytes, settings) {
    script_ = {settings.level, settings.hashBits, static_cast<uint8_t>(source.startBit),
               static_cast<uint8_t>(BitReader(source.bytes, 0).take(source.startBit))};
  }

  void advance(size_t limit) {
    while (!isDone() && mispredictions_ < limit) {
      const Block& block = run_->blocks[block_];
      if (tokensLeft_ == 0) startBlock(block);
      compareTokens(limit);
      if (tokensLeft_ != 0) return;
      if (block.last) putNumber(run_->finalPadding);
      ++block_;
    }
  }

  bool isDone() const { return block_ == run_->blocks.size(); }
  size_t mispredictions() const { return mispredictions_; }
  bool isGoodEnough() const {
    return mispredictions_ <=
           kMispredictionsAtEnds + matcher_.position() / kBytesPerAllowedMisprediction;
  }
  bool beats(const Trial& other) const {
    return token_ != other.token_ ? token_ > other.token_ : mispredictions_ < other.mispredictions_;
  }
  std::vector<uint8_t> takeScript() { return std::move(script_); }

 private:
  void putNumber(size_t value) {
    for (; value >= 0x80; value >>= 7) script_.push_back(static_cast<uint8_t>(value | 0x80));
    script_.push_back(static_cast<uint8_t>(value));
  }

  void startBlock(const Block& block) {
    putNumber(static_cast<uint32_t>(block.kind) + (block.last ? kLastBlockFlag : 0));
    putNumber(block.count);
    if (block.kind == BlockKind::kStored) {
      putNumber(block.padding);
      matcher_.skip(block.count);
      return;
    }
    tokensLeft_ = block.count;
    if (block.kind == BlockKind::kStatedTrees) {
      const auto trees = bitsBetween(source_.bytes, block.treesStart, block.treesEnd);
      script_.insert(script_.end(), trees.begin(), trees.end());
    }
  }

  /// Each step writes how many predictions hold and, unless that ends the block, a correction.
  void compareTokens(size_t limit) {
    while (tokensLeft_ != 0 && mispredictions_ < limit) {
      const std::span<const Token> tokens = std::span(run_->tokens).subspan(token_, tokensLeft_);
      size_t done = 0;
      for (; done < tokens.size() && matcher_.predict() == tokens[done]; ++done) {
        matcher_.accept(tokens[done]);
      }
      putNumber(done);
      if (done < tokens.size()) correct(tokens[done++]);
      token_ += done;
      tokensLeft_ -= done;
    }
  }

  void correct(Token actual) {
    putNumber(actual.isMatch() ? actual.length - kLengthBias : 0);
    if (actual.isMatch()) putNumber(actual.distance - 1U);
    matcher_.overrule(actual);
    ++mispredictions_;
  }

  RunSource source_;
  const ParsedRun* run_;
  Matcher matcher_;
  std::vector<uint8_t> script_;
  size_t block_ = 0;
  size_t token_ = 0;
  size_t tokensLeft_ = 0;
  size_t mispredictions_ = 0;
};

std::vector<Settings> settingsOtherThan(Settings guess) {
  constexpr std::array<uint8_t, kMaxLevel> kLikeliestFirst{6, 9, 1, 5, 4, 2, 3, 7, 8};
  std::vector<Settings> others;
  for (const uint8_t hashBits : {kUsualHashBits, kMaxHashBits}) {
    for (const uint8_t level : kLikeliestFirst) others.push_back({level, hashBits});
  }
  std::erase(others, guess);
  return others;
}

}  // namespace

std::vector<uint8_t> writeScript(RunSource source, RunContent content, Settings guess) {
  content.requireWithinLimits();
  requireArgument(guess.isValid() && source.startBit < 8, "a run's settings are out of bounds");
  const ParsedRun run = parseRun(source, content);

  Trial best(source, run, content, guess);
  best.advance(kTrialMispredictions);
  for (const Settings settings : settingsOtherThan(guess)) {
    if (best.isGoodEnough()) break;
    Trial trial(source, run, content, settings);
    trial.advance(best.mispredictions());
    if (trial.beats(best)) best = std::move(trial);
  }
  best.advance(std::numeric_limits<size_t>::max());
  return best.takeScript();
}

}  // namespace coldframe::deflate
