#include "wrappers/deflate/matcher.h"

#include "wrappers/deflate/isal_map_parser.h"
#include "wrappers/deflate/isal_parser.h"
#include "wrappers/deflate/libdeflate_parser.h"
#include "wrappers/deflate/zlib_parser.h"

namespace coldframe::deflate {
namespace {

/// A parser holds one writer's rules. It is told of each token that it predicts: that the token
/// is accepted, or first that it must forget its plans and then what the token really is.
template <class Parser>
class MatcherOf final : public Matcher {
 public:
  MatcherOf(Model model, Bytes window, uint32_t start)
      : Matcher(start),
        size_(static_cast<uint32_t>(window.size())),
        parser_(model, window, start) {}

  void startBlock() override { parser_.startBlock(position_); }

  void skip(uint32_t count) override {
    parser_.skip(position_, count);
    position_ += count;
  }

  size_t generate(std::span<Token> tokens) override {
    return run(tokens.size(), [tokens](size_t index, Token token) {
      tokens[index] = token;
      return true;
    });
  }

  size_t follow(std::span<const Token> tokens, Token& predicted) override {
    return run(tokens.size(), [tokens, &predicted](size_t index, Token token) {
      if (token == tokens[index]) return true;
      predicted = token;
      return false;
    });
  }

  Token mispredict() override {
    const Token impossible = matchOf(0, 0);
    Token predicted;
    follow({&impossible, 1}, predicted);
    return predicted;
  }

  void overrule(Token actual) override {
    parser_.forget();
    parser_.accept(position_, actual);
    position_ += actual.length();
  }

 private:
  template <class Accepts>
  [[gnu::always_inline]] size_t run(size_t count, Accepts accepts) {
    const uint32_t size = size_;
    uint32_t position = position_;
    size_t done = 0;
    for (; done < count && position < size; ++done) {
      const Token token = parser_.predict(position);
      if (!accepts(done, token)) break;
      parser_.accept(position, token);
      position += token.length();
    }
    position_ = position;
    return done;
  }

  uint32_t size_;
  Parser parser_;
};

template <class Parser>
std::unique_ptr<Matcher> matcherOf(Model model, Bytes window, uint32_t start) {
  return std::make_unique<MatcherOf<Parser>>(model, window, start);
}

}  // namespace

std::unique_ptr<Matcher> Matcher::create(Model model, Bytes window, uint32_t start) {
  if (model.writer == Writer::kIsal) {
    return (model.level == 3 ? matcherOf<IsalMapParser> : matcherOf<IsalParser>)(model, window,
                                                                                 start);
  }
  if (model.writer == Writer::kLibdeflate) return matcherOf<LibdeflateParser>(model, window, start);
  if (model.has(variant::kRuns)) return matcherOf<RunParser>(model, window, start);
  switch (zlibRulesOf(model).style) {
    case ZlibStyle::kGreedy:
      return matcherOf<ZlibParser<ZlibStyle::kGreedy>>(model, window, start);
    case ZlibStyle::kMedium:
      return matcherOf<ZlibParser<ZlibStyle::kMedium>>(model, window, start);
    default:
      return matcherOf<ZlibParser<ZlibStyle::kLazy>>(model, window, start);
  }
}

bool dependsOnEarlierTokens(Model model) {
  if (model.writer == Writer::kIsal) return model.level != 3;
  return model.writer != Writer::kLibdeflate && !model.has(variant::kRuns) &&
         zlibRulesOf(model).maxIndexed < kMaxMatch;
}

}  // namespace coldframe::deflate
