// Writes a run of deflate blocks from its content and its script.
#include <algorithm>
#include <cstring>

#include "wrappers/deflate/blocks.h"
#include "wrappers/deflate/script.h"
#include "wrappers/deflate/trees.h"

namespace coldframe::deflate {
namespace {

Settings readSettings(ByteReader& script) {
  const Settings settings{static_cast<uint8_t>(script.varint(kMaxLevel)),
                          static_cast<uint8_t>(script.varint(kMaxHashBits))};
  requireWellFormed(settings.isValid(), "a script has unknown settings");
  return settings;
}

class Rebuilder {
 public:
  Rebuilder(Bytes script, RunContent content, std::span<uint8_t> buffer)
      : script_(script),
        window_(content.window),
        matcher_(window_, content.historyBytes, readSettings(script_)),
        writer_(buffer) {}

  size_t run() {
    putGivenBits(number(7));
    while (script_.remaining() != 0) {
      const uint32_t head = number(2 * kLastBlockFlag - 1);
      const auto kind = static_cast<BlockKind>(head % kLastBlockFlag);
      const bool last = head >= kLastBlockFlag;
      writer_.put(last ? 1 : 0, 1);
      if (kind == BlockKind::kStored) {
        putStoredBlock();
      } else {
        putCodedBlock(kind);
      }
      if (!last) continue;
      putGivenBits(bitsToByteEnd(writer_.position()));
      script_.expectEnd();
    }
    requireWellFormed(contentLeft() == 0, "a script leaves content over");
    return writer_.position() / 8;
  }

 private:
  uint32_t number(size_t limit) { return static_cast<uint32_t>(script_.varint(limit)); }
  size_t contentLeft() const { return window_.size() - matcher_.position(); }

  void putGivenBits(uint32_t count) { writer_.put(number((1U << count) - 1), count); }
  void putType(BlockType type) { writer_.put(static_cast<uint32_t>(type), 2); }

  void putStoredBlock() {
    const uint32_t count = number(std::min<size_t>(kMaxStoredBytes, contentLeft()));
    putType(BlockType::kStored);
    putGivenBits(bitsToByteEnd(writer_.position()));
    writer_.put(count, 16);
    writer_.put(count ^ kMaxStoredBytes, 16);
    writer_.copy(BitReader(window_, size_t{matcher_.position()} * 8), size_t{count} * 8);
    matcher_.skip(count);
  }

  void putCodedBlock(BlockKind kind) {
    const uint32_t count = number(contentLeft());
    const uint8_t* const content = window_.data() + matcher_.position();
    putType(kind == BlockKind::kFixed ? BlockType::kFixed : BlockType::kDynamic);
    CodeLengths lengths = kind == BlockKind::kStatedTrees ? putStatedTrees() : fixedLengths();
    findTokens(count);
    if (kind == BlockKind::kPredictedTrees) {
      lengths = predictLengths(tokens_, content);
      writeTrees(lengths, writer_);
    }
    putTokens(lengths, content);
  }

  CodeLengths putStatedTrees() {
    const Bytes rest = ByteReader(script_).bytes(script_.remaining());
    BitReader reader(rest, 0);
    const CodeLengths lengths = readTrees(reader);
    writer_.copy(BitReader(script_.bytes((reader.position() + 7) / 8), 0), reader.position());
    return lengths;
  }

  Token predict() {
    requireWellFormed(contentLeft() != 0, "a script has more tokens than its content");
    return matcher_.predict();
  }

  void findTokens(uint32_t count) {
    tokens_.resize(count);
    for (size_t done = 0; done < count;) {
      const size_t end = done + number(count - done);
      for (; done < end; ++done) matcher_.accept(tokens_[done] = predict());
      if (done < count) matcher_.overrule(tokens_[done++] = readCorrection());
    }
  }

  Token readCorrection() {
    const uint32_t biased = number(kMaxMatch - kLengthBias);
    const Token token =
        biased == 0 ? Token{} : matchOf(biased + kLengthBias, number(kWindowBytes - 1) + 1);
    const uint8_t* const here = window_.data() + matcher_.position();
    requireWellFormed(token.length <= contentLeft() && token.distance <= matcher_.position() &&
                          std::memcmp(here - token.distance, here, token.length) == 0,
                      "a script's match is not in the content");
    return token;
  }

  void putTokens(const CodeLengths& lengths, const uint8_t* content) {
    const Codes literalLengthCodes = canonicalCodes(lengths.literalLength);
    const Codes distanceCodes = canonicalCodes(lengths.distance);
    // A local copy stays in registers.
    BitWriter writer = writer_;
    const auto put = [&writer](Code code, uint32_t extra = 0, uint32_t extraBits = 0) {
      requireWellFormed(code.length != 0, "a script's trees lack a symbol");
      writer.put(code.bits | uint64_t{extra} << code.length, code.length + extraBits);
    };
    for (const Token token : tokens_) {
      if (token.isMatch()) {
        const uint32_t index = kRangeOfLength[token.length];
        const Range length = kLengthRanges[index];
        put(literalLengthCodes[kFirstLengthSymbol + index], token.length - length.base,
            length.extraBits);
        const uint32_t symbol = distanceSymbol(token.distance);
        const Range distance = kDistanceRanges[symbol];
        put(distanceCodes[symbol], token.distance - distance.base, distance.extraBits);
      } else {
        put(literalLengthCodes[*content]);
      }
      content += token.length;
    }
    put(literalLengthCodes[kEndOfBlock]);
    writer_ = writer;
  }

  ByteReader script_;
  Bytes window_;
  Matcher matcher_;
  BitWriter writer_;
  std::vector<Token> tokens_;
};

}  // namespace

size_t rebuildRun(Bytes script, RunContent content, std::span<uint8_t> buffer) {
  content.requireWithinLimits();
  return Rebuilder(script, content, buffer).run();
}

}  // namespace coldframe::deflate
