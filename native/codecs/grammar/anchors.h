// Simplifies the grammar by walking it in input order. A rule's first use is expanded in place, so
// a rule that is used once vanishes. A later use points back at the first.
#pragma once

#include "codecs/grammar/copy_table.h"
#include "codecs/grammar/rules.h"

namespace coldframe::grammar {

/// This is a range of text that has occurred before.
struct Anchor {
  uint32_t start;
  uint32_t end;
  Diagonal source;
};

/// A grammar's size is the total length of its right-hand sides, the list of roots included.
struct GrammarCounts {
  uint64_t rules = 0;
  uint64_t runRules = 0;
  uint64_t levels = 0;
  uint64_t size = 0;
  /// This counts the rules that simplification keeps.
  uint64_t sharedRules = 0;

  /// Inlining a rule that is used once saves the one symbol that named it.
  uint64_t simplifiedSize() const { return size - (rules - sharedRules); }
};

/// Walks the root of a block's text, which must follow all earlier walks of these rules.
std::vector<Anchor> findAnchors(const RuleSet& rules, Symbol root, uint32_t block,
                                GrammarCounts& counts);

}  // namespace coldframe::grammar
