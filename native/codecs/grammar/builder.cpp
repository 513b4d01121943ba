#include "codecs/grammar/builder.h"

#include <algorithm>
#include <array>

#include "codecs/grammar/kernels.h"
#include "common/errors.h"

namespace coldframe::grammar {
namespace {

constexpr uint32_t kBatchPhrases = 64;
/// Reversing reads backwards, which the hardware prefetcher does not predict.
constexpr uint32_t kReadAhead = 4096;
constexpr uint64_t kHashMultiplier = 0x9e3779b97f4a7c15;

uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * kHashMultiplier;
  return hash ^ hash >> 32;
}

uint32_t fingerprintOf(uint64_t hash) {
  return static_cast<uint32_t>(hash * kHashMultiplier >> 32);
}

uint64_t hashBytes(const uint8_t* bytes, uint32_t count) {
  constexpr uint32_t kWord = sizeof(uint64_t);
  uint64_t hash = count * kHashMultiplier;
  if (count < 2 * kWord) {
    for (uint32_t i = 0; i < count; ++i) hash = mix(hash, bytes[i]);
    return hash;
  }
  // Most phrases take the same number of steps, which avoids branch mispredictions.
  constexpr uint32_t kStep = 6 * kWord;
  for (uint32_t start = 0; start < count; start += kStep) {
    for (uint32_t word = 0; word < kStep; word += kWord) {
      hash = mix(hash, loadWord(bytes + std::min(start + word, count - kWord)));
    }
  }
  return hash;
}

bool sortsBefore(const uint8_t* left, const uint8_t* right, uint32_t count) {
  if (count >= sizeof(uint64_t) && loadWord(left) != loadWord(right)) {
    return loadWord(left) < loadWord(right);
  }
  return std::memcmp(left, right, count) < 0;
}

/// Returns the position at which each leaf ends.
std::vector<uint32_t> leafEnds(Bytes text) {
  const auto cuts = std::make_unique_for_overwrite<uint32_t[]>(text.size() / kCutRadius + 2);
  uint32_t count = grammarKernels().findCuts(text.data(), countOf(text), cuts.get());
  cuts[count++] = countOf(text);
  std::vector<uint32_t> ends;
  ends.reserve(count);
  uint32_t start = 0;
  for (const uint32_t cut : std::span(cuts.get(), count)) {
    while (cut - start > kLongestPhrase) ends.push_back(start += kLongestPhrase);
    ends.push_back(start = cut);
  }
  return ends;
}

}  // namespace

/// Collects phrases to be looked up together, each with the item that it will become.
class PrivateGrammar::PhraseBatch {
 public:
  explicit PhraseBatch(PrivateGrammar& grammar) : grammar_(grammar) {}

  /// Returns the buffer for the body of the next phrase.
  Symbol* nextBody() { return &bodies_[bodiesUsed_]; }

  void add(const void* body, RuleKind kind, uint32_t count, uint32_t length, uint64_t hash,
           bool reversed, Item& item) {
    const uint32_t fingerprint = fingerprintOf(hash) & grammar_.fingerprintMask_;
    grammar_.sink_.prefetch(fingerprint);
    phrases_[count_] = {static_cast<const uint8_t*>(body), fingerprint, length, kind,
                        static_cast<uint8_t>(count)};
    item = {reversed, fingerprint, length};
    items_[count_] = &item;
    if (kind != RuleKind::Leaf) bodiesUsed_ += count;
    if (++count_ == kBatchPhrases) resolve();
  }

  void resolve() {
    std::array<Symbol, kBatchPhrases> symbols;
    grammar_.sink_.findAll(std::span(phrases_).first(count_), symbols.data());
    for (uint32_t i = 0; i < count_; ++i) {
      if (symbols[i] == kNoSymbol) grammar_.rules_.prefetch(phrases_[i].fingerprint);
    }
    for (uint32_t i = 0; i < count_; ++i) {
      items_[i]->symbol |=
          symbols[i] != kNoSymbol ? symbols[i] : grammar_.addPrivately(phrases_[i]);
    }
    count_ = bodiesUsed_ = 0;
  }

 private:
  PrivateGrammar& grammar_;
  uint32_t count_ = 0;
  uint32_t bodiesUsed_ = 0;
  std::array<Phrase, kBatchPhrases> phrases_;
  std::array<Item*, kBatchPhrases> items_;
  std::array<Symbol, size_t{kBatchPhrases} * kLongestPhrase> bodies_;
};

PrivateGrammar::PrivateGrammar(RuleSet::Snapshot sink, uint32_t fingerprintMask)
    : sink_(std::move(sink)), fingerprintMask_(fingerprintMask), rules_(sink_.end()) {}

void PrivateGrammar::build(Bytes text) {
  requireArgument(text.size() <= kMaxTextLength, "the text is too long");
  if (text.empty()) {
    roots_.push_back(kNoSymbol);
    return;
  }
  Items items = parseBytes(text);
  for (collapseRuns(items); items.size() > 1; collapseRuns(items)) parseSymbols(items);
  roots_.push_back(items[0].symbol);
}

Symbol PrivateGrammar::addPrivately(const Phrase& phrase) {
  const auto [symbol, added] = rules_.findOrAdd(phrase);
  if (added) added_.push_back(symbol);
  return symbol;
}

PrivateGrammar::Items PrivateGrammar::parseBytes(Bytes text) {
  const std::vector<uint32_t> ends = leafEnds(text);
  const auto reverseComplement = grammarKernels().reverseComplement;
  Items items(ends.size());
  PhraseBatch batch(*this);
  std::array<uint8_t, size_t{kBatchPhrases} * kLongestPhrase> otherStrand;
  uint32_t start = 0;
  for (size_t first = 0; first < ends.size(); first += kBatchPhrases) {
    const size_t last = std::min(first + kBatchPhrases, ends.size()) - 1;
    reverseComplement(&text[start], ends[last] - start, otherStrand.data());
    for (size_t leaf = first; leaf <= last; start = ends[leaf++]) {
      const uint32_t length = ends[leaf] - start;
      __builtin_prefetch(&text[std::min(start + kReadAhead, ends.back() - 1)]);
      const std::array<const uint8_t*, 2> strands = {&text[start],
                                                     &otherStrand[ends[last] - ends[leaf]]};
      const bool reversed = sortsBefore(strands[1], strands[0], length);
      const uint8_t* body = strands[reversed];
      batch.add(body, RuleKind::Leaf, length, length, hashBytes(body, length), reversed,
                items[leaf]);
    }
  }
  batch.resolve();
  return items;
}

void PrivateGrammar::collapseRuns(Items& items) {
  const auto sameSymbol = [](const Item& a, const Item& b) { return a.symbol == b.symbol; };
  auto kept = std::adjacent_find(items.begin(), items.end(), sameSymbol);
  PhraseBatch batch(*this);
  for (auto start = kept; start != items.end(); ++kept) {
    const Item item = *start;
    const auto end = std::find_if_not(start, items.end(),
                                      [&](const Item& next) { return sameSymbol(item, next); });
    const auto copies = static_cast<uint32_t>(end - start);
    start = end;
    *kept = item;
    if (copies == 1) continue;
    Symbol* body = batch.nextBody();
    *body = item.symbol & ~1U;
    batch.add(body, RuleKind::Run, 1, copies * item.length, mix(mix(0, item.fingerprint), copies),
              isReversed(item.symbol), *kept);
  }
  batch.resolve();
  items.erase(kept, items.end());
}

void PrivateGrammar::parseSymbols(Items& items) {
  // A local minimum is cut at its own start, which is on its right when it lies reversed.
  std::vector<uint32_t> ends(items.size() / 2 + 2);
  size_t count = 0;
  for (uint32_t i = 1; i + 1 < items.size(); ++i) {
    ends[count] = i + isReversed(items[i].symbol);
    count += items[i].fingerprint < std::min(items[i - 1].fingerprint, items[i + 1].fingerprint);
  }
  ends[count++] = countOf(items);

  PhraseBatch batch(*this);
  size_t kept = 0;
  uint32_t start = 0;
  for (const uint32_t end : std::span(ends).first(count)) {
    for (uint32_t size = 0; start < end; start += size) {
      size = std::min(end - start, kLongestPhrase);
      const Item* phrase = &items[start];
      if (size == 1) {
        items[kept++] = *phrase;
        continue;
      }
      // Of the two strands, keep the one that starts with the lesser symbol.
      const bool reversed = (phrase[size - 1].identity() ^ 1) < phrase[0].identity();
      Symbol* body = batch.nextBody();
      uint64_t hash = size;
      uint32_t length = 0;
      for (uint32_t i = 0; i < size; ++i) {
        const Item& child = phrase[reversed ? size - 1 - i : i];
        body[i] = child.symbol ^ reversed;
        hash = mix(hash, child.identity() ^ reversed);
        length += child.length;
      }
      batch.add(body, RuleKind::Sequence, size, length, hash, reversed, items[kept++]);
    }
  }
  batch.resolve();
  items.resize(kept);
}

std::vector<Symbol> PrivateGrammar::mergeInto(RuleSet& sink) const {
  std::vector<Symbol> merged(rules_.indexCount());
  const auto translate = [&](Symbol symbol) {
    return rules_.owns(symbol) ? merged[rules_.indexOf(symbol)] | (symbol & 1) : symbol;
  };
  std::array<Symbol, kLongestPhrase> children;
  for (size_t i = 0; i < added_.size(); ++i) {
    constexpr size_t kPrefetchedRules = 16;
    sink.prefetch(rules_[added_[std::min(i + kPrefetchedRules, added_.size() - 1)]].fingerprint);
    const Symbol symbol = added_[i];
    const Rule& rule = rules_[symbol];
    Phrase phrase = rule.phrase();
    if (rule.kind != RuleKind::Leaf) {
      std::ranges::transform(rule.children(), children.begin(), translate);
      phrase.body = reinterpret_cast<const uint8_t*>(children.data());
    }
    merged[rules_.indexOf(symbol)] = sink.findOrAdd(phrase).symbol;
  }
  std::vector<Symbol> roots(roots_.size());
  std::ranges::transform(roots_, roots.begin(), translate);
  return roots;
}

}  // namespace coldframe::grammar
