#include "wrappers/deflate/suspects.h"

#include <algorithm>
#include <numeric>

#include "wrappers/deflate/zlib_rules.h"

namespace coldframe::deflate {
namespace {

struct MatchClues {
  size_t count = 0;
  size_t ofThreeBytes = 0;
  uint32_t shortest = kMaxMatch;
  uint32_t furthest = 0;

  explicit MatchClues(std::span<const Token> tokens) {
    constexpr size_t kSampleTokens = 100'000;
    for (const Token token : tokens.first(std::min(tokens.size(), kSampleTokens))) {
      count += token.isMatch();
      ofThreeBytes += token.length() == kMinMatch;
      shortest = std::min(shortest, token.isMatch() ? token.length() : kMaxMatch);
      furthest = std::max(furthest, token.distance());
    }
  }
};

/// zlib's `memLevel` sets both the size of its hash and the number of tokens in a block.
std::vector<uint8_t> likelyHashBits(const ParsedRun& run) {
  std::vector<uint8_t> sizes{kUsualHashBits, kMaxHashBits};
  const auto full = std::ranges::find_if(run.blocks, [](const ParsedBlock& block) {
    return !block.head.last && block.tokens.size() > 100 &&
           std::has_single_bit(block.tokens.size() + 1);
  });
  if (full == run.blocks.end()) return sizes;
  const auto bits = static_cast<uint8_t>(std::bit_width(full->tokens.size()) + 1);
  std::erase(sizes, bits);
  if (bits <= kMaxHashBits) sizes.insert(sizes.begin(), bits);
  return sizes;
}

class Suspects {
 public:
  explicit Suspects(const ParsedRun& run)
      : run_(run), matches_(run.tokens), hashBits_(likelyHashBits(run)) {}

  std::vector<Model> list(uint8_t likelyLevel) {
    std::vector<uint8_t> levels{6, 9, 1, 5, 4, 2, 3, 7, 8};
    if (std::erase(levels, likelyLevel) != 0) levels.insert(levels.begin(), likelyLevel);
    if (run_.mayHaveStyle(TreeStyle::kIsal)) addIsal();
    const bool mayBeLibdeflate =
        run_.mayHaveStyle(TreeStyle::kLibdeflate) || run_.mayHaveStyle(TreeStyle::kOldLibdeflate);
    const bool mayBeZlib = run_.mayHaveStyle(TreeStyle::kZlib);
    if (mayBeZlib && matches_.furthest <= 1) {
      const uint8_t strategy = matches_.count == 0 ? variant::kNoMatches : variant::kRuns;
      models_.push_back({.variant = strategy});
    }
    for (const uint8_t level : levels) {
      if (mayBeZlib) addZlibs(level);
      if (mayBeLibdeflate) addLibdeflate(level);
    }
    return std::move(models_);
  }

 private:
  void addZlibs(uint8_t level) {
    const auto needed =
        static_cast<uint8_t>(std::bit_width(matches_.furthest + kZlibLookahead - 1));
    const bool isNarrow = needed < kMaxWindowBits && run_.content.end() > 1U << needed;
    if (isNarrow) addZlibs(level, needed, 0);
    addZlibs(level, kMaxWindowBits, 0);
    if (level >= 4 && matches_.shortest >= 6) {
      addZlibs(level, isNarrow ? needed : kMaxWindowBits, variant::kFiltered);
    }
  }

  void addZlibs(uint8_t level, uint8_t windowBits, uint8_t strategy) {
    // Of the hashes of four bytes, only the later one of Chromium finds many matches of three.
    const bool mayHashFour = matches_.ofThreeBytes <= matches_.count / 64;
    const auto add = [&](Writer writer, uint8_t hashBits, uint8_t flags) {
      models_.push_back(
          {writer, level, hashBits, windowBits, static_cast<uint8_t>(strategy | flags)});
    };
    for (const uint8_t bits : hashBits_) {
      add(Writer::kZlib, bits, 0);
      if (bits >= kUsualHashBits) add(Writer::kChromium, bits, 0);
    }
    if (level == kMaxLevel) {
      add(Writer::kZlibNg, kUsualHashBits, 0);
    } else if (mayHashFour) {
      add(Writer::kZlibNg, kMaxHashBits, 0);
      if (level >= 3 && level <= 6) add(Writer::kZlibNg, kMaxHashBits, variant::kIndexesAll);
      add(Writer::kZlibNg, kMaxHashBits, variant::kCrcHash);
    }
    if (mayHashFour || level >= 6) add(Writer::kChromium, kUsualHashBits, variant::kCrcHash);
  }

  void addLibdeflate(uint8_t level) {
    const uint8_t hashBits = level == 1 ? kUsualHashBits : kMaxHashBits;
    models_.push_back({Writer::kLibdeflate, level, hashBits});
    if (run_.content.size() < 512) {
      models_.push_back(
          {Writer::kLibdeflate, level, hashBits, kMaxWindowBits, variant::kTinyInputs});
    }
  }

  /// For a short input, the writer takes one of two smaller hashes.
  void addIsal() {
    const auto small = static_cast<uint8_t>(std::bit_width(run_.content.size() | 1));
    for (const auto& [level, usual] : {std::pair<uint8_t, uint8_t>{1, 15}, {1, 13}, {0, 13}}) {
      for (const uint8_t bits : {usual, small, static_cast<uint8_t>(small + 1)}) {
        const Model model{Writer::kIsal, level, bits};
        if (bits <= usual && std::ranges::count(models_, model) == 0) models_.push_back(model);
      }
    }
    for (const uint8_t vectors : {uint8_t{0}, variant::kWideVectors}) {
      models_.push_back({Writer::kIsal, 3, kUsualHashBits, kMaxWindowBits, vectors});
    }
  }

  const ParsedRun& run_;
  MatchClues matches_;
  std::vector<uint8_t> hashBits_;
  std::vector<Model> models_;
};

}  // namespace

Restarts findRestarts(const ParsedRun& run) {
  const uint32_t start = run.content.historyBytes;
  uint32_t known = start == 0 ? 0 : UINT32_MAX;
  uint32_t period = 0;
  for (const ParsedBlock& block : run.blocks) {
    if (block.start != block.end || block.end == run.content.end()) continue;
    if (known == UINT32_MAX) known = block.start;
    period = std::gcd(period, block.start - known);
  }
  if (period < Restarts::kMinPeriod) return {};

  Restarts restarts{period, (known - start + period - 1) % period + 1, 0};
  uint32_t next = start + restarts.first;
  for (const ParsedBlock& block : run.blocks) {
    if (block.start == next) next += period;
    if (block.end > next) return {};
    uint32_t sinceRestart = block.start + period - next;
    for (const Token token : block.tokens) {
      if (restarts.carried != 0 || sinceRestart >= kWindowBytes) break;
      if (token.distance() > sinceRestart) restarts.carried = kWindowBytes;
      sinceRestart += token.length();
    }
  }
  return restarts;
}

std::vector<Model> suspectsOf(const ParsedRun& run, uint8_t likelyLevel) {
  return Suspects(run).list(likelyLevel);
}

}  // namespace coldframe::deflate
