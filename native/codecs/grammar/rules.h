// This is a dictionary of grammar rules. One thread adds to it while others read snapshots, with no
// lock: rules never move, and a snapshot ignores those that came after it.
#pragma once

#include <atomic>
#include <memory>

#include "codecs/grammar/text.h"

namespace coldframe::grammar {

/// A symbol is twice a rule's number, plus one if the rule is read from the other strand.
using Symbol = uint32_t;

constexpr Symbol kNoSymbol = 0;
constexpr bool isReversed(Symbol symbol) { return (symbol & 1) != 0; }

/// Longer phrases are cut from the left. Most short periods divide this, so periodic text becomes a
/// run.
constexpr uint32_t kLongestPhrase = 240;

enum class RuleKind : uint8_t {
  Leaf,      ///< Its body is bytes.
  Sequence,  ///< Its body is symbols.
  Run,       ///< Its body is one symbol, repeated to fill its length.
};

/// This is a right-hand side, to be looked up or added.
struct Phrase {
  const uint8_t* body;
  /// This depends on the text that the phrase expands to, never on rule numbers.
  uint32_t fingerprint;
  /// This is the length of the text that it expands to.
  uint32_t length;
  RuleKind kind;
  /// This is the number of bytes or symbols in its body.
  uint8_t count;

  size_t bodyBytes() const { return kind == RuleKind::Leaf ? count : count * sizeof(Symbol); }
};

/// A rule's body follows it in memory. Only the thread that adds rules touches the mutable fields.
struct Rule {
  uint32_t fingerprint;
  uint32_t length;
  RuleKind kind;
  uint8_t count;
  mutable uint8_t level;
  /// This counts its uses in the grammar, up to two.
  mutable uint8_t uses;
  /// These tell where it was first used, and on which strand.
  mutable uint32_t firstOffset;
  mutable uint16_t firstBlock;
  mutable bool firstReversed;

  const uint8_t* body() const { return reinterpret_cast<const uint8_t*>(this + 1); }
  Phrase phrase() const { return {body(), fingerprint, length, kind, count}; }

  std::span<const Symbol> children() const {
    return {reinterpret_cast<const Symbol*>(this + 1), kind == RuleKind::Leaf ? 0U : count};
  }
};

class RuleSet {
 public:
  /// The hash table uses open addressing. A slot has a fingerprint in its high half and a symbol in
  /// its low half.
  using Slots = std::vector<std::atomic<uint64_t>>;

  static size_t homeOf(uint32_t fingerprint, const Slots& slots) {
    return fingerprint & (slots.size() - 1);
  }

  /// A snapshot has the rules that a set held at some moment. The set must outlive it.
  class Snapshot {
   public:
    Snapshot(const RuleSet& rules) : rules_(&rules), slots_(rules.slots_), end_(rules.end_) {}

    /// All of its symbols are below this.
    Symbol end() const { return end_; }
    Symbol find(const Phrase& phrase) const { return rules_->findIn(*slots_, end_, phrase); }
    /// Prefetches the slot that `findAll` will read first.
    void prefetch(uint32_t fingerprint) const {
      __builtin_prefetch(&(*slots_)[homeOf(fingerprint, *slots_)]);
    }
    /// Finds many phrases at once, so that their cache misses overlap.
    void findAll(std::span<const Phrase> phrases, Symbol* symbols) const;

   private:
    const RuleSet* rules_;
    std::shared_ptr<const Slots> slots_;
    Symbol end_;
  };

  /// Its symbols start at `first`, so that a private set can continue a snapshot's numbers.
  explicit RuleSet(Symbol first = 2);

  const Rule& operator[](Symbol symbol) const {
    const uint32_t word = indexOf(symbol);
    return *reinterpret_cast<const Rule*>(&segments_[word / kSegmentWords][word % kSegmentWords]);
  }

  struct Found {
    Symbol symbol;
    bool added;
  };
  Found findOrAdd(const Phrase& phrase);

  /// Prefetches the slot that `findOrAdd` will read first.
  void prefetch(uint32_t fingerprint) const {
    __builtin_prefetch(&(*slots_)[homeOf(fingerprint, *slots_)]);
  }

  bool owns(Symbol symbol) const { return symbol >= first_; }
  /// Returns the rule's index in an array of `indexCount()` elements.
  uint32_t indexOf(Symbol symbol) const { return (symbol - first_) / 2; }
  uint32_t indexCount() const { return indexOf(end_); }

  /// Returns the peak memory that the set needs for its present rules.
  uint64_t bytes() const;
  /// Returns whether rule numbers might run out during another text.
  bool nearlyFull() const;

 private:
  static constexpr uint32_t kSegmentWords = 1 << 17;

  Symbol findIn(const Slots& slots, Symbol end, const Phrase& phrase) const;
  Symbol append(const Phrase& phrase);
  void growSlots();

  Symbol first_;
  Symbol end_;
  uint32_t count_ = 0;
  /// This is sized once, so that readers can index it while segments are added.
  std::vector<std::unique_ptr<uint64_t[]>> segments_;
  std::shared_ptr<Slots> slots_;
};

}  // namespace coldframe::grammar
