// BuildGram and MergeGrams, after Díaz-Domínguez (arXiv:2411.12439), made symmetric so that a text
// and its reverse complement get the same rules.
#pragma once

#include "core/grammar/rules.h"

namespace coldframe::grammar {

/// The rules of some texts that a snapshot of the shared sink lacks.
class PrivateGrammar {
 public:
  /// Tests narrow `fingerprintMask` to force collisions.
  explicit PrivateGrammar(RuleSet::Snapshot sink, uint32_t fingerprintMask = UINT32_MAX);

  /// Parses a text in rounds, until it is one symbol.
  void build(ByteSpan text);

  /// Adds its rules to the set that its snapshot was taken from, which may have grown since.
  /// Returns the root of each text there; an empty text has kNoSymbol.
  std::vector<Symbol> mergeInto(RuleSet& sink) const;

 private:
  /// A symbol of the text being parsed, with what the next round needs of its rule.
  struct Item {
    Symbol symbol;
    uint32_t fingerprint;
    uint32_t length;

    /// Like `symbol`, but the same in every grammar.
    uint64_t identity() const { return uint64_t{fingerprint} << 1 | (symbol & 1); }
  };
  using Items = std::vector<Item>;
  class Batch;

  Items parseBytes(ByteSpan text);
  void collapseRuns(Items& items);
  void parseSymbols(Items& items);
  Symbol addPrivately(const Phrase& phrase);

  RuleSet::Snapshot sink_;
  uint32_t fingerprintMask_;
  RuleSet rules_;
  /// Level by level, so that a rule comes after its children.
  std::vector<Symbol> added_;
  std::vector<Symbol> roots_;
};

}  // namespace coldframe::grammar
