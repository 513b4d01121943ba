#include <algorithm>
#include <vector>

#include "testing/random.h"
#include "testing/test.h"
#include "wrappers/deflate/inflate.h"
#include "wrappers/deflate/match_finder.h"
#include "wrappers/deflate/script.h"
#include "wrappers/deflate/script_fields.h"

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

/// Returns a script for a stored block, a fixed one, and a dynamic one with the rest.
Buffer scriptFor(Model model, BlockKind kind = BlockKind::kZlibTrees) {
  Buffer script;
  ScriptHeader{false, model, 0, {}}.write(script);
  script.insert(script.end(), {0, 0, 0, 0, 101, 21, 1, 51});
  BlockHead{kind, true}.write(script);
  script.insert(script.end(), {0, 0});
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

Token plainSearch(const Buffer& text, uint32_t at, const std::vector<uint32_t>& chain,
                  uint32_t toBeat, SearchLimits limits) {
  Token best;
  for (size_t tried = 0; tried < std::min<size_t>(limits.tries, chain.size()); ++tried) {
    const uint32_t distance = at - chain[chain.size() - 1 - tried];
    if (distance > limits.maxDistance || (distance == limits.maxDistance && tried > 0)) break;
    const uint32_t length =
        matchLength(text, at, distance, std::min<size_t>(258, text.size() - at));
    if (length <= toBeat) continue;
    best = matchOf(toBeat = length, distance);
    if (length >= limits.nice) break;
  }
  return best;
}

TEST_CASE("the match finder agrees with a plain walk") {
  for (const uint32_t letters : {3U, 8U, 24U, 256U}) {
    const Buffer text = repetitiveText(letters > 8 ? 140'000 : 45'000, letters, letters);
    const RollingHash hash{15};
    const SearchLimits limits{64, 32, 32506, true, letters % 3 == 0 ? kWindowBytes : 0};
    MatchFinder finder(text, Chain(text, hash, true), limits);
    std::vector<std::vector<uint32_t>> chains(size_t{1} << hash.bits);
    size_t disagreements = 0;
    for (uint32_t at = 0; at < text.size(); ++at) {
      std::vector<uint32_t>& chain = chains[hash(lowBits(wordAt(text, at), 32))];
      SearchLimits fewer = limits;
      fewer.tries >>= at % 3;
      const uint32_t toBeat = 2 + at % 5;
      disagreements +=
          finder.longest(at, toBeat, fewer.tries) != plainSearch(text, at, chain, toBeat, fewer);
      chain.push_back(at);
    }
    REQUIRE(disagreements == 0);
  }
}

TEST_CASE("a rebuilt run inflates and its model is found again") {
  const Buffer text = repetitiveText(20'000, 6, 1);
  for (const auto& [model, kind] : std::vector<std::pair<Model, BlockKind>>{
           {{Writer::kZlib, 1}, BlockKind::kZlibTrees},
           {{Writer::kZlib, 4, 16}, BlockKind::kZlibTrees},
           {{Writer::kChromium, 9}, BlockKind::kZlibTrees},
           {{Writer::kZlibNg, 6, 16}, BlockKind::kZlibTrees},
           {{Writer::kLibdeflate, 8, 16}, BlockKind::kLibdeflateTrees},
           {{Writer::kIsal, 1, 13}, BlockKind::kIsalTrees},
           {{Writer::kIsal, 3}, BlockKind::kIsalTrees}}) {
    const Buffer script = scriptFor(model, kind);
    const Buffer stream = rebuilt(script, text);
    for (const size_t step : {97, 100'000}) REQUIRE(inflated(stream, step) == text);
    const Buffer found = analysed(stream, text);
    REQUIRE(found.size() <= script.size() + 12);
    REQUIRE(rebuilt(found, text) == stream);
  }
}

TEST_CASE("codes that would be too long are shortened and stay complete") {
  SymbolCounts counts;
  for (uint32_t letter = 0; letter < 20; ++letter) counts.literalLength[letter] = 1U << letter;
  for (const TreeStyle style : kTreeStyles) {
    const CodeLengths lengths = predictLengths(counts, style);
    uint32_t codeSpace = 0;
    for (const uint8_t length : lengths.literalLength) {
      REQUIRE(length <= kMaxCodeBits);
      if (length != 0) codeSpace += 1U << (kMaxCodeBits - length);
    }
    REQUIRE(codeSpace == 1U << kMaxCodeBits);
    REQUIRE(lengths.literalLength[19] == 1);
  }
}

TEST_CASE("malformed scripts are refused") {
  const Buffer text{'a', 'b', 'a', 'b', 'a', 'b'};
  REQUIRE(inflated(rebuilt({6, 15, 0, 0, 5, 3, 2, 2, 1, 0}, text), 999) == text);
  const std::vector<Buffer> scripts{
      {},
      {0, 15, 0, 0},                                     // no such level
      {6, 14, 0, 0},                                     // no such hash
      {6, 15, 2, 4},                                     // a lead that does not fit
      {6, 15, 0, 0},                                     // content left over
      {6, 15, 0, 0, 4, 7, 0, 0},                         // more stored bytes than content
      {6, 15, 0, 0, 5, 6, 6, 0},                         // more tokens than content
      {6, 15, 0, 0, 5, 3, 4, 0},                         // more predictions than tokens
      {6, 15, 0, 0, 5, 3, 2, 2, 2, 0},                   // a match before the start
      {6, 15, 0, 0, 5, 3, 2, 2, 0, 0},                   // a match of other bytes
      {6, 15, 0, 0, 5, 3, 2, 3, 1, 0},                   // a match past the end
      {6, 15, 0, 0, 5, 3, 2, 2, 1, 0, 0},                // more after the last block
      {6, 15, 0, 0, 5, 0x80, 0x80},                      // an endless number
      {21, 6, 15, 15, 0, 0, 0, 0, 0, 0, 9, 0, 0},        // no such writer
      {20, 2, 15, 15, 0, 0, 0, 0, 0, 0, 9, 0, 0},        // no such level of ISA-L
      {16, 6, 15, 15, 0, 0, 1, 0, 0, 0, 0, 0, 9, 0, 0},  // restarts at every byte
      {16, 6, 15, 15, 0, 0, 0, 0, 0, 0, 15, 0, 0},       // no such kind of block
      {16, 6, 15, 15, 0, 0, 0, 0, 0, 0, 34, 0},          // predicted trees for part of a block
      {16, 6, 15, 15, 0, 0, 0, 0, 0, 1, 1, 0, 9, 0, 0}   // a correction after the end
  };
  for (const Buffer& script : scripts) REQUIRE_THROWS_AS(rebuilt(script, text), MalformedFrame);
  Buffer tooSmall(4);
  REQUIRE_THROWS_AS(rebuildRun(Buffer{6, 15, 0, 0, 4, 6, 0, 0}, {text, 0}, tooSmall),
                    MalformedFrame);
}

TEST_CASE("a changed stream is refused or described exactly") {
  const Buffer original = repetitiveText(1500, 4, 2);
  const Buffer whole = rebuilt(scriptFor({}), original);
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
