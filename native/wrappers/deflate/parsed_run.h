// Takes a run of deflate blocks apart into what a script must account for.
#pragma once

#include <memory>
#include <vector>

#include "wrappers/deflate/script.h"
#include "wrappers/deflate/script_fields.h"

namespace coldframe::deflate {

struct ParsedBlock {
  BlockHead head;
  /// These are positions in the window.
  uint32_t start = 0;
  uint32_t end = 0;
  std::span<const Token> tokens;
  /// These bits come before a stored block's length.
  uint8_t padding = 0;
  /// These are its trees, where no style predicts them.
  ByteVector statedTrees;
};

struct ParsedRun {
  /// Throws MalformedFrame for blocks that no script can describe.
  ParsedRun(const RunSource& source, RunContent content, TreeStyle likelyStyle);
  ParsedRun(const ParsedRun&) = delete;

  RunContent content;
  std::vector<ParsedBlock> blocks;
  /// These are the tokens of all blocks.
  std::span<const Token> tokens;
  uint8_t finalPadding = 0;

  /// Returns whether a style gives the first block with predicted trees the same ones, if any has.
  bool mayHaveStyle(TreeStyle style) const;

 private:
  struct Free {
    void operator()(Token* tokens) const { std::free(tokens); }
  };

  void parseTokens(const RunSource& source, const CodeLengths& lengths, size_t& bit,
                   ParsedBlock& block);
  void explainTrees(ByteVector trees, ParsedBlock& block);

  /// This has room for the most tokens that there can be, of which few pages may be touched.
  std::unique_ptr<Token, Free> memory_;
  TreeStyle style_;
  ByteVector firstPredictedTrees_;
  SymbolCounts firstPredictedCounts_;
};

}  // namespace coldframe::deflate
