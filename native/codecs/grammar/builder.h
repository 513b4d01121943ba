// Implements BuildGram and MergeGrams, after Díaz-Domínguez (arXiv:2411.12439). They are made
// symmetric here, so that a text and its reverse complement get the same rules.
#pragma once

#include "codecs/grammar/rules.h"

namespace coldframe::grammar {

/// Holds those rules of some texts that a snapshot of the shared grammar (the paper's "sink")
/// lacks.
class PrivateGrammar {
 public:
  /// Tests narrow `fingerprintMask` to force collisions.
  explicit PrivateGrammar(RuleSet::Snapshot sink, uint32_t fingerprintMask = UINT32_MAX);

  /// Parses a text in rounds, until it is one symbol.
  void build(Bytes text);

  /// Adds its rules to the set that its snapshot was taken from, which may have grown since.
  /// Returns the root of each text there; an empty text has kNoSymbol.
  std::vector<Symbol> mergeInto(RuleSet& sink) const;

 private:
  /// This is a symbol of the text being parsed, with what the next round needs of its rule.
  struct Item {
    Symbol symbol;
    uint32_t fingerprint;
    uint32_t length;

    /// Identifies the item as `symbol` does, but has the same value in every grammar.
    uint64_t identity() const { return uint64_t{fingerprint} << 1 | (symbol & 1); }
  };
  using Items = std::vector<Item>;
  class PhraseBatch;

  Items parseBytes(Bytes text);
  void collapseRuns(Items& items);
  void parseSymbols(Items& items);
  Symbol addPrivately(const Phrase& phrase);

  RuleSet::Snapshot sink_;
  uint32_t fingerprintMask_;
  RuleSet rules_;
  /// These are listed level by level, so that a rule comes after its children.
  std::vector<Symbol> added_;
  std::vector<Symbol> roots_;
};

}  // namespace coldframe::grammar
