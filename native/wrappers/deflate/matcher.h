// Predicts the tokens that a writer chooses. docs/format/deflate-matchers.md fixes every choice.
#pragma once

#include <memory>
#include <span>

#include "wrappers/deflate/alphabet.h"
#include "wrappers/deflate/bits.h"
#include "wrappers/deflate/model.h"

namespace coldframe::deflate {

class Matcher {
 public:
  /// The first token starts at `start`; what comes before it in `window` is history.
  static std::unique_ptr<Matcher> create(Model model, Bytes window, uint32_t start);
  virtual ~Matcher() = default;

  uint32_t position() const { return position_; }

  virtual void startBlock() = 0;
  /// Passes over the bytes of a stored block.
  virtual void skip(uint32_t count) = 0;
  /// Predicts and accepts tokens until `tokens` is full or the window ends. Returns their count.
  virtual size_t generate(std::span<Token> tokens) = 0;
  /// Accepts tokens while it predicts them, and returns their count. If some are left, `predicted`
  /// is its wrong guess at the next, which the caller then overrules.
  virtual size_t follow(std::span<const Token> tokens, Token& predicted) = 0;
  /// Predicts the next token, which the caller then overrules. Some content must be left.
  virtual Token mispredict() = 0;
  virtual void overrule(Token actual) = 0;

 protected:
  explicit Matcher(uint32_t start) : position_(start) {}

  uint32_t position_;
};

/// Returns whether the positions that the writer indexes depend on its earlier tokens. A matcher
/// knows nothing of those in its history, and so makes mistakes for a window's length.
bool dependsOnEarlierTokens(Model model);

}  // namespace coldframe::deflate
