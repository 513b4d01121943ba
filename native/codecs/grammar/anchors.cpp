#include "codecs/grammar/anchors.h"

#include <algorithm>

namespace coldframe::grammar {
namespace {

struct Walk {
  const RuleSet& rules;
  uint32_t block;
  GrammarCounts& counts;
  std::vector<Anchor> anchors;

  void markShared(const Rule& rule) {
    counts.sharedRules += rule.uses == 1;
    rule.uses = 2;
  }

  void visit(Symbol symbol, uint32_t start) {
    const Rule& rule = rules[symbol];
    if (rule.uses == 0) {
      expand(rule, isReversed(symbol), start);
      return;
    }
    markShared(rule);
    const bool reversed = isReversed(symbol) != rule.firstReversed;
    const uint32_t source = rule.firstOffset + (reversed ? rule.length - 1 : 0);
    anchors.push_back(
        {start, start + rule.length, Diagonal::through(start, rule.firstBlock, source, reversed)});
  }

  void expand(const Rule& rule, bool reversed, uint32_t start) {
    rule.uses = 1;
    rule.firstBlock = static_cast<uint16_t>(block);
    rule.firstOffset = start;
    rule.firstReversed = reversed;
    rule.level = 1;

    uint32_t next = start;
    const auto children = rule.children();
    for (size_t i = 0; i < children.size(); ++i) {
      const Symbol child = children[reversed ? children.size() - 1 - i : i] ^ reversed;
      visit(child, next);
      next += rules[child].length;
      rule.level = std::max<uint8_t>(rule.level, rules[child].level + 1);
    }
    if (rule.kind == RuleKind::Run) {
      // The rest of a run is a copy that overlaps itself. Its count is its second symbol.
      anchors.push_back({next, start + rule.length, Diagonal::through(next, block, start, false)});
      markShared(rules[children[0]]);
      markShared(rule);
      ++counts.runRules;
      ++counts.size;
    }
    ++counts.rules;
    counts.size += rule.count;
    counts.levels = std::max<uint64_t>(counts.levels, rule.level);
  }
};

}  // namespace

std::vector<Anchor> findAnchors(const RuleSet& rules, Symbol root, uint32_t block,
                                GrammarCounts& counts) {
  if (root == kNoSymbol) return {};
  Walk walk{rules, block, counts, {}};
  walk.visit(root, 0);
  ++counts.size;
  return std::move(walk.anchors);
}

}  // namespace coldframe::grammar
