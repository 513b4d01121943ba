#include "codecs/grammar/rules.h"

#include <new>

namespace coldframe::grammar {
namespace {

constexpr size_t kFirstSlotCount = 1 << 10;
constexpr uint32_t kRuleNumbers = 1U << 31;
/// The slots double when they are three quarters full, and for a moment both tables exist.
constexpr uint64_t kMaxSlotsPerRule = 4;

uint32_t fingerprintIn(uint64_t slot) { return static_cast<uint32_t>(slot >> 32); }
Symbol symbolIn(uint64_t slot) { return static_cast<Symbol>(slot); }

size_t after(size_t index, const RuleSet::Slots& slots) { return (index + 1) & (slots.size() - 1); }

/// Relaxed order is enough: a reader follows only symbols that its snapshot already includes.
uint64_t slotAt(const RuleSet::Slots& slots, size_t index) {
  return slots[index].load(std::memory_order_relaxed);
}

void insert(RuleSet::Slots& slots, uint64_t slot) {
  size_t index = RuleSet::homeOf(fingerprintIn(slot), slots);
  while (slotAt(slots, index) != 0) index = after(index, slots);
  slots[index].store(slot, std::memory_order_relaxed);
}

/// Returns the next rule below `end` that has this fingerprint, probing from `index` on.
Symbol nextCandidate(const RuleSet::Slots& slots, size_t& index, uint32_t fingerprint, Symbol end) {
  for (;;) {
    const uint64_t slot = slotAt(slots, index);
    index = after(index, slots);
    if (slot == 0) return kNoSymbol;
    if (fingerprintIn(slot) == fingerprint && symbolIn(slot) < end) return symbolIn(slot);
  }
}

/// Only a full comparison proves two phrases equal.
bool matches(const Rule& rule, const Phrase& phrase) {
  return rule.length == phrase.length && rule.kind == phrase.kind && rule.count == phrase.count &&
         std::memcmp(rule.body(), phrase.body, phrase.bodyBytes()) == 0;
}

}  // namespace

RuleSet::RuleSet(Symbol first)
    : first_(first),
      end_(first),
      segments_(kRuleNumbers / kSegmentWords),
      slots_(std::make_shared<Slots>(kFirstSlotCount)) {}

Symbol RuleSet::findIn(const Slots& slots, Symbol end, const Phrase& phrase) const {
  size_t index = homeOf(phrase.fingerprint, slots);
  for (;;) {
    const Symbol symbol = nextCandidate(slots, index, phrase.fingerprint, end);
    if (symbol == kNoSymbol || matches((*this)[symbol], phrase)) return symbol;
  }
}

void RuleSet::Snapshot::findAll(std::span<const Phrase> phrases, Symbol* symbols) const {
  constexpr size_t kCacheLine = 64;
  const Slots& slots = *slots_;

  for (size_t i = 0; i < phrases.size(); ++i) {
    size_t index = homeOf(phrases[i].fingerprint, slots);
    symbols[i] = nextCandidate(slots, index, phrases[i].fingerprint, end_);
    if (symbols[i] == kNoSymbol) continue;
    const Rule& rule = (*rules_)[symbols[i]];
    __builtin_prefetch(&rule);
    __builtin_prefetch(rule.body() + std::min(phrases[i].bodyBytes(), kCacheLine));
  }
  for (size_t i = 0; i < phrases.size(); ++i) {
    if (symbols[i] == kNoSymbol || matches((*rules_)[symbols[i]], phrases[i])) continue;
    symbols[i] = find(phrases[i]);
  }
}

RuleSet::Found RuleSet::findOrAdd(const Phrase& phrase) {
  if (const Symbol known = findIn(*slots_, end_, phrase)) return {known, false};
  if (++count_ > slots_->size() / 4 * 3) growSlots();
  const Symbol symbol = append(phrase);
  insert(*slots_, uint64_t{phrase.fingerprint} << 32 | symbol);
  return {symbol, true};
}

Symbol RuleSet::append(const Phrase& phrase) {
  const auto words = static_cast<uint32_t>(
      (sizeof(Rule) + phrase.bodyBytes() + sizeof(uint64_t) - 1) / sizeof(uint64_t));
  uint32_t word = indexCount();
  const uint32_t free = kSegmentWords - word % kSegmentWords;
  if (words > free) word += free;
  auto& segment = segments_[word / kSegmentWords];
  if (!segment) segment = std::make_unique_for_overwrite<uint64_t[]>(kSegmentWords);

  Rule* rule = new (&segment[word % kSegmentWords])
      Rule{phrase.fingerprint, phrase.length, phrase.kind, phrase.count, 0, 0, 0, 0, false};
  std::memcpy(static_cast<void*>(rule + 1), phrase.body, phrase.bodyBytes());
  end_ = first_ + 2 * (word + words);
  return first_ + 2 * word;
}

void RuleSet::growSlots() {
  auto grown = std::make_shared<Slots>(slots_->size() * 2);
  for (size_t index = 0; index < slots_->size(); ++index) {
    if (const uint64_t slot = slotAt(*slots_, index)) insert(*grown, slot);
  }
  slots_ = std::move(grown);
}

uint64_t RuleSet::bytes() const {
  return (indexCount() + count_ * kMaxSlotsPerRule) * sizeof(uint64_t);
}

bool RuleSet::nearlyFull() const {
  // A text's rules take less than a word for each byte, in a private set and again once they are
  // merged.
  return end_ / 2 > kRuleNumbers - 4 * kMaxTextLength;
}

}  // namespace coldframe::grammar
