// Predicts the tokens that GNU gzip and zlib choose. docs/format/gzip.md fixes every choice.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "wrappers/deflate/alphabet.h"
#include "wrappers/deflate/bits.h"

namespace coldframe::deflate {

constexpr uint8_t kMaxLevel = 9;
constexpr uint8_t kUsualHashBits = 15;
constexpr uint8_t kMaxHashBits = 16;

/// These are the compressor's settings that affect its matches.
struct Settings {
  uint8_t level = 6;
  uint8_t hashBits = kUsualHashBits;

  bool operator==(const Settings&) const = default;
  bool isValid() const {
    return level >= 1 && level <= kMaxLevel && hashBits >= kUsualHashBits &&
           hashBits <= kMaxHashBits;
  }
};

struct Effort {
  bool isLazy;
  /// A match this long quarters the search for a better one.
  uint32_t good;
  /// A match this long is taken at once. Greedy levels do not index the inside of a longer match.
  uint32_t enough;
  /// A match this long ends the search.
  uint32_t nice;
  uint32_t candidates;
};

inline constexpr std::array<Effort, kMaxLevel> kEfforts{{{false, 4, 4, 8, 4},
                                                         {false, 4, 5, 16, 8},
                                                         {false, 4, 6, 32, 32},
                                                         {true, 4, 4, 16, 16},
                                                         {true, 8, 16, 32, 32},
                                                         {true, 8, 16, 128, 128},
                                                         {true, 8, 32, 128, 256},
                                                         {true, 32, 128, 258, 1024},
                                                         {true, 32, 258, 258, 4096}}};

/// The compressors walk a chain of all earlier positions that share a hash of three bytes. In DNA
/// that is every 64th position, and few of them beat the match in hand. So this matcher also chains
/// positions by their first six bytes and their first four, and walks the sparsest chain that can
/// hold the answer. Each position's rank in its three-byte chain tells whether the compressor
/// would have got that far.
class Matcher {
 public:
  /// The first token starts at `start`; what comes before it in `window` is history.
  Matcher(Bytes window, uint32_t start, Settings settings);

  uint32_t position() const { return position_; }
  /// Predicts the next token, which the caller then accepts or overrules. Some content must be
  /// left.
  Token predict();
  void accept(Token predicted) { advance(predicted); }
  void overrule(Token actual);
  /// Passes over the bytes of a stored block.
  void skip(uint32_t count);

 private:
  /// Links reach a window back from the search, and are made up to a batch ahead of it.
  static constexpr uint32_t kRingSize = 2 * kWindowBytes;

  struct Chain {
    /// For each hash, this is the last position that had it.
    std::vector<uint32_t> heads;
    /// For each position, this is the distance to the previous one with the same hash.
    std::vector<uint16_t> links;

    Chain(uint32_t hashBits, size_t positions) : heads(size_t{1} << hashBits), links(positions) {}
    uint32_t link(uint32_t position, uint32_t hash);
  };

  struct Search;

  void advance(Token token);
  void indexUpTo(uint32_t end);
  Token search(uint32_t position, uint32_t toBeat);
  template <uint32_t kShortest>
  bool walk(const Chain& chain, uint32_t longest, Search& search) const;

  Bytes window_;
  Effort effort_;
  uint32_t hashBits_;
  uint32_t position_;
  uint32_t indexed_ = 0;
  /// This is the match at `position_` that made the last token a literal.
  Token deferred_;
  std::vector<uint16_t> ranks_;
  Chain threeBytes_;
  Chain fourBytes_;
  Chain sixBytes_;
};

}  // namespace coldframe::deflate
