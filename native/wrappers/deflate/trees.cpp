#include "wrappers/deflate/trees.h"

#include <algorithm>

#include "wrappers/deflate/code_lengths.h"

namespace coldframe::deflate {
namespace {

namespace tree = tree_alphabet;

LengthsBuilder builderOf(TreeStyle style) {
  if (style == TreeStyle::kZlib) return zlibLengths;
  return style == TreeStyle::kIsal ? isalLengths : libdeflateLengths;
}

Bytes withoutLastZeros(Bytes lengths, size_t least) {
  while (lengths.size() > least && lengths.back() == 0) lengths = lengths.first(lengths.size() - 1);
  return lengths;
}

/// These are code lengths in the alphabet that has symbols for runs.
class TreeItems {
 public:
  void add(Bytes lengths) {
    for (size_t at = 0; at < lengths.size();) {
      const uint8_t length = lengths[at];
      uint32_t run = 0;
      for (; at < lengths.size() && lengths[at] == length; ++at) ++run;
      if (length == 0) {
        run = addRepeats(tree::kFewZeros, addRepeats(tree::kManyZeros, run));
      } else {
        addItem({length, 0, 0});
        run = addRepeats(tree::kRepeatLast, run - 1);
      }
      for (; run > 0; --run) addItem({length, 0, 0});
    }
  }

  /// Writes them from HCLEN on.
  void write(LengthsBuilder build, BitWriter& writer) const {
    std::array<uint8_t, tree::kSymbols> lengths{};
    build(counts_, tree::kMaxCodeBits, lengths);
    uint32_t stated = tree::kSymbols;
    while (stated > tree::kMinStated && lengths[tree::kOrder[stated - 1]] == 0) --stated;
    writer.put(stated - tree::kMinStated, 4);
    for (uint32_t i = 0; i < stated; ++i) writer.put(lengths[tree::kOrder[i]], 3);

    const Codes codes = canonicalCodes(lengths);
    for (const Item item : std::span(items_).first(size_)) {
      const Code code = codes[item.symbol];
      writer.put(code.bits | item.extra << code.length, code.length + item.extraBits);
    }
  }

 private:
  struct Item {
    uint32_t symbol;
    uint32_t extra;
    uint32_t extraBits;
  };

  void addItem(Item item) {
    items_[size_++] = item;
    ++counts_[item.symbol];
  }

  /// Codes as much of a run as `symbol` can, and returns the length that is left.
  uint32_t addRepeats(uint32_t symbol, uint32_t run) {
    const Range range = tree::kRepeats[symbol - tree::kRepeatLast];
    while (run >= range.base) {
      const uint32_t extra = std::min(run - range.base, (1U << range.extraBits) - 1);
      addItem({symbol, extra, range.extraBits});
      run -= range.base + extra;
    }
    return run;
  }

  std::array<Item, sizeof(CodeLengths)> items_;
  size_t size_ = 0;
  std::array<uint32_t, tree::kSymbols> counts_{};
};

}  // namespace

SymbolCounts countSymbols(std::span<const Token> tokens, const uint8_t* content) {
  std::array<uint32_t, kEndOfBlock + kMaxMatch + 1> values{};
  std::array<uint32_t, kDistanceSymbols + 1> distances{};
  visitTokens(
      tokens,
      [&] {
        for (uint32_t left = kLiteralGroup; left > 0; --left) ++values[*content++];
      },
      [&](Token token) {
        ++values[byteOrLength(token, *content)];
        ++distances[distanceSymbol(token.distance())];
        content += token.length();
      });
  SymbolCounts counts;
  std::copy_n(values.begin(), kEndOfBlock, counts.literalLength.begin());
  counts.literalLength[kEndOfBlock] = 1;
  for (uint32_t length = kMinMatch; length <= kMaxMatch; ++length) {
    counts.literalLength[kFirstLengthSymbol + kRangeOfLength[length]] +=
        values[kEndOfBlock + length];
  }
  std::copy_n(distances.begin(), kDistanceSymbols, counts.distance.begin());
  return counts;
}

CodeLengths predictLengths(const SymbolCounts& counts, TreeStyle style) {
  const bool isLibdeflate = style == TreeStyle::kLibdeflate || style == TreeStyle::kOldLibdeflate;
  const LengthsBuilder build = builderOf(style);
  CodeLengths lengths;
  build(counts.literalLength, isLibdeflate ? kMaxCodeBits - 1 : kMaxCodeBits,
        lengths.literalLength);
  if (style != TreeStyle::kOldLibdeflate || counts.distance != SymbolCounts().distance) {
    build(counts.distance, kMaxCodeBits, lengths.distance);
  }
  return lengths;
}

void writeTrees(const CodeLengths& lengths, TreeStyle style, BitWriter& writer) {
  const Bytes literals = withoutLastZeros(lengths.literalLength, kFirstLengthSymbol);
  const Bytes distances = withoutLastZeros(lengths.distance, 1);
  writer.put(literals.size() - kFirstLengthSymbol, 5);
  writer.put(distances.size() - 1, 5);

  TreeItems items;
  if (style == TreeStyle::kZlib) {
    items.add(literals);
    items.add(distances);
  } else {
    std::array<uint8_t, sizeof(CodeLengths)> both;
    std::copy(distances.begin(), distances.end(),
              std::copy(literals.begin(), literals.end(), both.begin()));
    items.add(Bytes(both).first(literals.size() + distances.size()));
  }
  items.write(builderOf(style), writer);
}

}  // namespace coldframe::deflate
