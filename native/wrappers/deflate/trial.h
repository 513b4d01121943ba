// A trial compares a run with one model's predictions. It can pause, and go on if it wins.
#pragma once

#include "wrappers/deflate/corrections.h"
#include "wrappers/deflate/parsed_run.h"
#include "wrappers/deflate/predictor.h"

namespace coldframe::deflate {

class Trial {
 public:
  Trial(const ParsedRun& run, Model model, Restarts restarts)
      : run_(&run), model_(model), restarts_(restarts), predictor_(run.content, model, restarts) {
    const bool hasWarmUp = run.content.historyBytes != 0 && dependsOnEarlierTokens(model) &&
                           run.content.size() >= 3 * kWindowBytes;
    judgedFrom_ = run.content.historyBytes + (hasWarmUp ? kWindowBytes + kMaxMatch : 0);
  }

  Model model() const { return model_; }
  Restarts restarts() const { return restarts_; }
  std::span<const Correction> corrections() const { return corrections_; }
  bool isDone() const { return block_ == run_->blocks.size(); }

  /// Goes on until it has made this many mistakes, beyond those that a fitting model may make.
  void advance(size_t spareMistakes) {
    for (; !isDone(); ++block_, token_ = 0) {
      const ParsedBlock& block = run_->blocks[block_];
      if (token_ == 0) predictor_.startBlock();
      Matcher& matcher = predictor_.matcher();
      if (block.head.kind == BlockKind::kStored) matcher.skip(block.end - block.start);
      while (token_ < block.tokens.size()) {
        Token predicted;
        const size_t right = matcher.follow(block.tokens.subspan(token_), predicted);
        gap_ += static_cast<uint32_t>(right);
        if ((token_ += right) == block.tokens.size()) break;
        const uint32_t position = predictor_.position();
        corrections_.push_back({std::exchange(gap_, 0), position, predicted, block.tokens[token_]});
        matcher.overrule(block.tokens[token_++]);
        mistakes_ += position >= judgedFrom_;
        if (mistakes_ > allowance() && mistakes_ - allowance() >= spareMistakes) return;
      }
    }
  }

  bool fits() const { return isDone() && mistakes_ <= allowance(); }

  bool beats(const Trial& other) const {
    if (reach() != other.reach()) return reach() > other.reach();
    return corrections_.size() < other.corrections_.size();
  }

 private:
  uint32_t reach() const { return isDone() ? UINT32_MAX : predictor_.position() - judgedFrom_; }

  /// Even the right model errs where the writer flushed or came to the end of a buffer.
  size_t allowance() const {
    constexpr size_t kBytesPerMistake = 24 * 1024;
    return 1 + predictor_.position() / kBytesPerMistake;
  }

  const ParsedRun* run_;
  Model model_;
  Restarts restarts_;
  Predictor predictor_;
  uint32_t judgedFrom_;
  std::vector<Correction> corrections_;
  size_t mistakes_ = 0;
  size_t block_ = 0;
  size_t token_ = 0;
  uint32_t gap_ = 0;
};

}  // namespace coldframe::deflate
