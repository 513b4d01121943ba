#include <algorithm>
#include <string_view>
#include <vector>

#include "testing/random.h"
#include "testing/test.h"
#include "wrappers/deflate/inflate.h"
#include "wrappers/deflate/script.h"
#include "wrappers/deflate/trees.h"

namespace coldframe::deflate {
namespace {

using Buffer = std::vector<uint8_t>;

/// Returns random letters, with copies of earlier text from near, from far and from the window's
/// very edge.
Buffer repetitiveText(size_t size, uint32_t letters, uint64_t seed) {
  test::Random random(seed);
  Buffer text;
  while (text.size() < size) {
    for (uint32_t left = random.below(400); left > 0; --left) {
      text.push_back(static_cast<uint8_t>(random.below(letters) * 33));
    }
    const std::array distances{1 + random.below(9), 1 + random.below(6000),
                               32505 + random.below(3)};
    const size_t distance = distances[random.below(distances.size())];
    if (distance > text.size()) continue;
    for (uint32_t left = random.below(random.below(8) == 0 ? 600 : 12); left > 0; --left) {
      text.push_back(text[text.size() - distance]);
    }
  }
  text.resize(size);
  return text;
}

/// Implements the matcher as docs/format/gzip.md describes it.
class PlainMatcher {
 public:
  PlainMatcher(const Buffer& window, uint32_t start, Settings settings)
      : window_(window),
        effort_(kEfforts[settings.level - 1]),
        hashBits_(settings.hashBits),
        position_(start),
        chains_(size_t{1} << hashBits_) {}

  Token next() {
    Token token = deferred_.isMatch() ? deferred_ : search(position_, 2);
    const bool looksAhead = effort_.isLazy && token.isMatch() && token.length < effort_.enough;
    deferred_ = looksAhead ? search(position_ + 1, token.length) : Token{};
    if (deferred_.isMatch()) token = {};
    if (!effort_.isLazy && token.length > effort_.enough) {
      indexBefore(position_ + 1);
      indexed_ = position_ + token.length;
    }
    position_ += token.length;
    return token;
  }

 private:
  std::vector<uint32_t>& chainOf(uint32_t at) {
    const uint32_t shift = hashBits_ == 15 ? 5 : 6;
    return chains_[(window_[at] << 2 * shift ^ window_[at + 1] << shift ^ window_[at + 2]) %
                   chains_.size()];
  }

  void indexBefore(uint32_t end) {
    for (; indexed_ < end; ++indexed_) chainOf(indexed_).push_back(indexed_);
  }

  Token search(uint32_t at, uint32_t toBeat) {
    const uint32_t maxLength = std::min<size_t>(258, window_.size() - at);
    if (maxLength <= toBeat) return {};
    indexBefore(at);
    const std::vector<uint32_t>& chain = chainOf(at);
    const size_t tries = toBeat >= effort_.good ? effort_.candidates / 4 : effort_.candidates;
    Token best;
    for (size_t tried = 0; tried < std::min(tries, chain.size()); ++tried) {
      const uint32_t distance = at - chain[chain.size() - 1 - tried];
      if (distance > 32506 || (distance == 32506 && tried > 0)) break;
      uint32_t length = 0;
      while (length < maxLength && window_[at - distance + length] == window_[at + length])
        ++length;
      if (length <= toBeat) continue;
      best = matchOf(toBeat = length, distance);
      if (length >= effort_.nice) break;
    }
    return effort_.isLazy && best.length == 3 && best.distance > 4096 ? Token{} : best;
  }

  const Buffer& window_;
  Effort effort_;
  uint32_t hashBits_;
  uint32_t position_;
  uint32_t indexed_ = 1;
  Token deferred_;
  std::vector<std::vector<uint32_t>> chains_;
};

void appendNumber(Buffer& script, size_t value) {
  for (; value >= 128; value /= 128) script.push_back(static_cast<uint8_t>(value % 128 + 128));
  script.push_back(static_cast<uint8_t>(value));
}

/// Returns a script for a stored block, a fixed one whose first token is corrected to a literal,
/// and a dynamic one.
Buffer scriptFor(const Buffer& text, Settings settings) {
  constexpr uint8_t kStored = 100;
  constexpr uint8_t kFixed = 50;
  Matcher matcher(text, 0, settings);
  matcher.skip(kStored);
  matcher.overrule({});
  size_t tokens = 1;
  for (; matcher.position() < text.size(); ++tokens) matcher.accept(matcher.predict());

  Buffer script{settings.level, settings.hashBits, 0, 0};
  script.insert(script.end(), {0, kStored, 21, 1, kFixed, 0, 0, kFixed - 1, 6});
  appendNumber(script, tokens - kFixed);
  appendNumber(script, tokens - kFixed);
  script.push_back(0);
  return script;
}

Buffer rebuilt(const Buffer& script, const Buffer& text) {
  Buffer buffer(2 * text.size() + kMaxHeaderBytes);
  buffer.resize(rebuildRun(script, {text, 0}, buffer));
  return buffer;
}

/// Offers `step` more bytes of input or output space each time that the inflater asks.
Buffer inflated(const Buffer& stream, size_t step) {
  Buffer output;
  InflateState state;
  InflateBuffers buffers;
  for (;;) {
    const InflateStop stop = inflateBlock(state, buffers);
    if (stop == InflateStop::kStreamEnd) break;
    if (stop == InflateStop::kNeedsInput) {
      buffers.input = Bytes(stream).first(std::min(buffers.input.size() + step, stream.size()));
      buffers.inputIsAll = buffers.input.size() == stream.size();
    } else if (stop == InflateStop::kNeedsOutput) {
      output.resize(output.size() + step);
      buffers.output = output;
    }
  }
  output.resize(buffers.outputAt);
  return output;
}

Buffer analysed(const Buffer& stream, const Buffer& text) {
  return writeScript({stream, 0, stream.size() * 8}, {text, 0}, {});
}

TEST_CASE("the fast matcher finds what the plain one does") {
  for (uint8_t level = 1; level <= kMaxLevel; ++level) {
    for (const uint32_t letters : {3U, 6U, 256U}) {
      const Buffer text = repetitiveText(letters == 256 ? 140'000 : 45'000, letters, level);
      const Settings settings{level, letters == 6 ? kMaxHashBits : kUsualHashBits};
      const uint32_t start = letters == 256 ? 0 : kWindowBytes;
      Matcher fast(text, start, settings);
      PlainMatcher plain(text, start, settings);
      while (fast.position() < text.size()) {
        const Token token = fast.predict();
        REQUIRE(token == plain.next());
        fast.accept(token);
      }
    }
  }
}

TEST_CASE("a rebuilt run inflates and its settings are found again") {
  const Buffer text = repetitiveText(20'000, 4, 1);
  for (const Settings settings : {Settings{1, 15}, Settings{4, 16}, Settings{9, 15}}) {
    const Buffer script = scriptFor(text, settings);
    const Buffer stream = rebuilt(script, text);
    for (const size_t step : {97, 100'000}) REQUIRE(inflated(stream, step) == text);
    const Buffer found = analysed(stream, text);
    REQUIRE(found.size() <= script.size());
    REQUIRE(rebuilt(found, text) == stream);
  }
}

TEST_CASE("codes that would be too long are shortened and stay complete") {
  Buffer text;
  for (uint8_t letter = 0; letter < 18; ++letter) text.insert(text.end(), 1U << letter, letter);
  const CodeLengths lengths = predictLengths(std::vector<Token>(text.size()), text.data());
  uint32_t codeSpace = 0;
  for (const uint8_t length : lengths.literalLength) {
    REQUIRE(length <= kMaxCodeBits);
    if (length != 0) codeSpace += 1U << (kMaxCodeBits - length);
  }
  REQUIRE(codeSpace == 1U << kMaxCodeBits);
  REQUIRE(lengths.literalLength[17] == 1);
}

TEST_CASE("malformed scripts are refused") {
  const Buffer text{'a', 'b', 'a', 'b', 'a', 'b'};
  REQUIRE(inflated(rebuilt({6, 15, 0, 0, 5, 3, 2, 2, 1, 0}, text), 999) == text);
  const std::vector<Buffer> scripts{
      {},
      {0, 15, 0, 0},                       // no such level
      {6, 14, 0, 0},                       // no such hash
      {6, 15, 2, 4},                       // a lead that does not fit
      {6, 15, 0, 0},                       // content left over
      {6, 15, 0, 0, 4, 7, 0, 0},           // more stored bytes than content
      {6, 15, 0, 0, 5, 6, 6, 0},           // more tokens than content
      {6, 15, 0, 0, 5, 3, 4, 0},           // more predictions than tokens
      {6, 15, 0, 0, 5, 3, 2, 2, 2, 0},     // a match before the start
      {6, 15, 0, 0, 5, 3, 2, 2, 0, 0},     // a match of other bytes
      {6, 15, 0, 0, 5, 3, 2, 3, 1, 0},     // a match past the end
      {6, 15, 0, 0, 5, 3, 2, 2, 1, 0, 0},  // more after the last block
      {6, 15, 0, 0, 5, 0x80, 0x80}         // an endless number
  };
  for (const Buffer& script : scripts) REQUIRE_THROWS_AS(rebuilt(script, text), MalformedFrame);
  Buffer tooSmall(4);
  REQUIRE_THROWS_AS(rebuildRun(Buffer{6, 15, 0, 0, 4, 6, 0, 0}, {text, 0}, tooSmall),
                    MalformedFrame);
}

TEST_CASE("a changed stream is refused or described exactly") {
  const Buffer original = repetitiveText(1500, 4, 2);
  const Buffer whole = rebuilt(scriptFor(original, {}), original);
  test::Random random(3);
  int described = 0;
  for (int round = 0; round < 40; ++round) {
    Buffer stream = whole;
    stream[random.below(stream.size())] ^= 1U << random.below(8);
    Buffer text;
    if (test::throws<MalformedFrame>([&] { text = inflated(stream, 4096); })) continue;
    const Buffer again = rebuilt(analysed(stream, text), text);
    REQUIRE(again.size() <= stream.size());
    REQUIRE(std::equal(again.begin(), again.end(), stream.begin()));
    REQUIRE(inflated(again, 4096) == text);
    ++described;
  }
  REQUIRE(described > 5);
  for (size_t size = 0; size < whole.size(); size += 7) {
    REQUIRE_THROWS_AS(inflated(Buffer(whole.begin(), whole.begin() + size), 4096), MalformedFrame);
  }
}

}  // namespace
}  // namespace coldframe::deflate
