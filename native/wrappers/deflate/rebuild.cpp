// Writes a run of deflate blocks from its content and its script.
#include <algorithm>
#include <cstring>
#include <optional>

#include "wrappers/deflate/corrections.h"
#include "wrappers/deflate/predictor.h"
#include "wrappers/deflate/token_writer.h"

namespace coldframe::deflate {
namespace {

class Rebuilder {
 public:
  Rebuilder(Bytes script, RunContent content, MutableBytes buffer)
      : script_(script),
        window_(content.window),
        header_(ScriptHeader::read(script_)),
        predictor_(content, header_.model, header_.restarts),
        writer_(buffer) {}

  size_t run() {
    putGivenBits(number(7));
    if (!header_.isFirstForm) correctionsLeft_ = number(window_.size());
    if (correctionsLeft_ != 0) gap_ = corrections_.emplace(script_.sized(), window_).gap();
    while (script_.remaining() != 0) {
      const BlockHead head = BlockHead::read(script_, header_.isFirstForm);
      predictor_.startBlock();
      if (!head.isContinued) writer_.put(head.last ? 1 : 0, 1);
      if (head.kind == BlockKind::kStored) {
        putStoredBlock();
      } else {
        putCodedBlock(head);
      }
      if (head.last && !head.isUnfinished) putGivenBits(bitsToByteEnd(writer_.position()));
      if (head.last || head.isUnfinished) script_.expectEnd();
    }
    requireWellFormed(predictor_.position() == window_.size(), "a script leaves content over");
    requireWellFormed(correctionsLeft_ == 0, "a script has corrections left over");
    if (corrections_) corrections_->finish();
    return writer_.position() / 8;
  }

 private:
  uint32_t number(size_t limit) { return readNumber(script_, limit); }
  uint32_t contentLeft() const { return predictor_.stretchEnd() - predictor_.position(); }

  void putGivenBits(uint32_t count) { writer_.put(number((1U << count) - 1), count); }
  void putType(BlockType type) { writer_.put(static_cast<uint32_t>(type), 2); }

  /// Returns nothing for a block that takes the rest of its stretch.
  std::optional<uint32_t> readCount() {
    if (header_.isFirstForm) return number(contentLeft());
    const uint32_t successor = number(contentLeft() + 1);
    return successor != 0 ? std::optional(successor - 1) : std::nullopt;
  }

  void putStoredBlock() {
    const uint32_t count = readCount().value_or(contentLeft());
    requireWellFormed(count <= kMaxStoredBytes, "a script's stored block is too long");
    putType(BlockType::kStored);
    putGivenBits(bitsToByteEnd(writer_.position()));
    writer_.put(count, 16);
    writer_.put(count ^ kMaxStoredBytes, 16);
    writer_.putBytes(window_.subspan(predictor_.position(), count));
    predictor_.matcher().skip(count);
  }

  void putCodedBlock(BlockHead head) {
    const std::optional<uint32_t> count = readCount();
    const auto* const predicted = std::ranges::find(kPredictedKinds, head.kind);
    if (!head.isContinued) {
      putType(head.kind == BlockKind::kFixed ? BlockType::kFixed : BlockType::kDynamic);
    }
    CodeLengths lengths =
        head.kind == BlockKind::kStatedTrees ? takeStatedTrees(!head.isContinued) : fixedLengths();
    const uint8_t* const content = window_.data() + predictor_.position();
    const std::span<const Token> tokens = findTokens(count);
    if (predicted != kPredictedKinds.end()) {
      const TreeStyle style = kTreeStyles[predicted - kPredictedKinds.begin()];
      lengths = predictLengths(countSymbols(tokens, content), style);
      writeTrees(lengths, style, writer_);
    }
    writeTokens(tokens, content, lengths, !head.isUnfinished, writer_);
  }

  CodeLengths takeStatedTrees(bool writes) {
    BitReader reader(ByteReader(script_).bytes(script_.remaining()), 0);
    const CodeLengths lengths = readTrees(reader);
    const BitReader trees(script_.bytes((reader.position() + 7) / 8), 0);
    if (writes) writer_.copy(trees, reader.position());
    return lengths;
  }

  std::span<const Token> findTokens(std::optional<uint32_t> count) {
    constexpr size_t kBatch = 8192;
    const size_t most = count.value_or(contentLeft());
    size_t done = 0;
    if (header_.isFirstForm && most != 0) gap_ = number(most);
    while (done < most && contentLeft() != 0) {
      const size_t end = std::min(most, done + kBatch);
      if (tokens_.size() < end) tokens_.resize(end);
      if (gap_ == 0) {
        tokens_[done++] = correct();
        if (header_.isFirstForm && done < most) gap_ = number(most - done);
        continue;
      }
      const size_t made = predictor_.matcher().generate(
          std::span(tokens_).subspan(done, std::min(gap_, end - done)));
      done += made;
      gap_ -= made;
    }
    requireWellFormed(!count || done == most, "a script has more tokens than its content");
    return std::span(tokens_).first(done);
  }

  Token correct() {
    const uint32_t position = predictor_.position();
    const Token predicted = predictor_.matcher().mispredict();
    Token token;
    if (!header_.isFirstForm) {
      token = corrections_->token(position, predicted);
      gap_ = --correctionsLeft_ != 0 ? corrections_->gap() : SIZE_MAX;
    } else if (const uint32_t length = number(kMaxMatch - 2) + 2; length >= kMinMatch) {
      token = matchOf(length, number(kWindowBytes - 1) + 1);
    }
    const uint8_t* const here = window_.data() + position;
    requireWellFormed(token.length() <= contentLeft() &&
                          token.distance() <= predictor_.matcher().position() &&
                          std::memcmp(here - token.distance(), here, token.length()) == 0,
                      "a script's match is not in the content");
    predictor_.matcher().overrule(token);
    return token;
  }

  ByteReader script_;
  Bytes window_;
  ScriptHeader header_;
  Predictor predictor_;
  BitWriter writer_;
  std::vector<Token> tokens_;
  std::optional<CorrectionDecoder> corrections_;
  uint32_t correctionsLeft_ = 0;
  /// This many tokens are as predicted before the next correction.
  size_t gap_ = SIZE_MAX;
};

}  // namespace

size_t rebuildRun(Bytes script, RunContent content, MutableBytes buffer) {
  content.requireWithinLimits();
  return Rebuilder(script, content, buffer).run();
}

}  // namespace coldframe::deflate
