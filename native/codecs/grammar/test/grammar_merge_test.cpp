// Tests the paper's claim that grammars which are built apart and then merged are the grammar of
// the union.
#include <map>

#include "codecs/grammar/anchors.h"
#include "codecs/grammar/builder.h"
#include "codecs/grammar/test/texts.h"
#include "testing/each_isa.h"

namespace coldframe::grammar {
namespace {

/// This is a grammar with its rules renumbered in order of first use.
class Canonical {
 public:
  Canonical(const RuleSet& rules, const std::vector<Symbol>& roots) {
    for (const Symbol root : roots) roots_.push_back(root == kNoSymbol ? 0 : renumber(rules, root));
  }

  bool operator==(const Canonical& other) const {
    return roots_ == other.roots_ && rules_ == other.rules_;
  }

  size_t ruleCount() const { return rules_.size(); }

 private:
  uint32_t renumber(const RuleSet& rules, Symbol symbol) {
    if (!numbers_.contains(symbol / 2)) {
      const Rule& rule = rules[symbol];
      std::vector<uint32_t> written = {static_cast<uint32_t>(rule.kind), rule.length};
      if (rule.kind == RuleKind::Leaf) {
        written.insert(written.end(), rule.body(), rule.body() + rule.count);
      }
      for (const Symbol child : rule.children()) written.push_back(renumber(rules, child));
      rules_.push_back(written);
      numbers_[symbol / 2] = countOf(rules_);
    }
    return numbers_[symbol / 2] * 2 + isReversed(symbol);
  }

  std::map<Symbol, uint32_t> numbers_;
  std::vector<uint32_t> roots_;
  std::vector<std::vector<uint32_t>> rules_;
};

ByteVector expand(const RuleSet& rules, Symbol symbol) {
  if (symbol == kNoSymbol) return {};
  const Rule& rule = rules[symbol];
  ByteVector text;
  if (rule.kind == RuleKind::Leaf) append(text, {rule.body(), rule.count});
  for (const Symbol child : rule.children()) append(text, expand(rules, child));
  if (rule.kind == RuleKind::Run) text = repeated(text, rule.length);
  return isReversed(symbol) ? otherStrand(text) : text;
}

std::vector<Symbol> buildTogether(RuleSet& sink, const std::vector<ByteVector>& texts,
                                  uint32_t mask = UINT32_MAX) {
  PrivateGrammar grammar(sink, mask);
  for (const ByteVector& text : texts) grammar.build(text);
  return grammar.mergeInto(sink);
}

/// Each text gets its own grammar, against whatever the sink held by then. They merge in any order.
std::vector<Symbol> buildApart(RuleSet& sink, const std::vector<ByteVector>& texts, uint32_t mask,
                               test::Random& random) {
  std::vector<Symbol> roots(texts.size());
  std::map<size_t, PrivateGrammar> unmerged;
  for (size_t next = 0; next < texts.size() || !unmerged.empty();) {
    if (next < texts.size() && (unmerged.empty() || random.below(3) != 0)) {
      unmerged.try_emplace(next, sink, mask).first->second.build(texts[next]);
      ++next;
      continue;
    }
    const auto chosen = std::next(unmerged.begin(), random.below(unmerged.size()));
    roots[chosen->first] = chosen->second.mergeInto(sink)[0];
    unmerged.erase(chosen);
  }
  return roots;
}

TEST_CASE("merged grammars are the grammar of the union") {
  for (uint64_t seed = 0; seed < 60; ++seed) {
    test::Random random(seed);
    const uint32_t masks[] = {UINT32_MAX, 0xff, 7, 1, 0};
    const uint32_t mask = masks[seed % std::size(masks)];
    const uint32_t symbols = seed % 3 == 0 ? 256 : 4;
    const ByteVector shared = randomText(random, 6000, symbols);
    std::vector<ByteVector> texts = {shared, {}};
    while (texts.size() < 8) texts.push_back(awkwardText(random, shared, symbols));

    RuleSet together;
    RuleSet apart;
    const Canonical expected(together, buildTogether(together, texts, mask));
    const std::vector<Symbol> roots = buildApart(apart, texts, mask, random);
    REQUIRE(Canonical(apart, roots) == expected);
    // The merged grammar also has no unused rule.
    REQUIRE(apart.bytes() == together.bytes());
    for (size_t i = 0; i < texts.size(); ++i) REQUIRE(expand(apart, roots[i]) == texts[i]);
  }
}

TEST_CASE("the other strand adds no rule") {
  test::Random random(1);
  const ByteVector text = randomText(random, 20000);
  RuleSet rules;
  const std::vector<Symbol> roots = buildTogether(rules, {text, otherStrand(text)});
  REQUIRE(roots[0] == (roots[1] ^ 1));
}

TEST_CASE("a substitution adds few rules") {
  test::Random random(2);
  const ByteVector text = randomText(random, 100000);
  ByteVector changed = text;
  changed[50000] ^= 1;
  RuleSet rules;
  const std::vector<Symbol> roots = buildTogether(rules, {text, changed});
  REQUIRE(Canonical(rules, roots).ruleCount() < Canonical(rules, {roots[0]}).ruleCount() + 40);
}

TEST_CASE("counts follow from the rules") {
  // Ten equal leaves give one leaf rule, and one run of it, which is the root.
  RuleSet rules;
  const Symbol root = buildTogether(rules, {ByteVector(size_t{10} * kLongestPhrase)})[0];
  GrammarCounts counts;
  REQUIRE(findAnchors(rules, root, 0, counts).size() == 1);
  REQUIRE(counts.rules == 2);
  REQUIRE(counts.runRules == 1);
  REQUIRE(counts.levels == 2);
  REQUIRE(counts.size == kLongestPhrase + 2 + 1);
  REQUIRE(counts.simplifiedSize() == counts.size);

  // Random text repeats nothing, so simplifying it leaves the text itself.
  test::Random random(3);
  RuleSet others;
  GrammarCounts inlined;
  findAnchors(others, buildTogether(others, {randomText(random, 5000)})[0], 0, inlined);
  REQUIRE(inlined.sharedRules == 0);
  REQUIRE(inlined.size > 5000);
  REQUIRE(inlined.simplifiedSize() == 5000);
}

TEST_CASE("every instruction set parses alike") {
  test::Random random(4);
  const ByteVector shared = randomText(random, 9000);
  const std::vector<ByteVector> texts = {shared, awkwardText(random, shared, 256)};
  RuleSet rules;
  const std::vector<Symbol> roots = buildTogether(rules, texts);
  test::onEachIsa([&](Isa) { REQUIRE(buildTogether(rules, texts) == roots); });
}

}  // namespace
}  // namespace coldframe::grammar
