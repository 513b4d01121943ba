#include <memory>

#include "wrappers/lz4/finders.h"

namespace coldframe::lz4 {
namespace {

/// The stride grows by one for each `1 << kLiteralBits` bytes without a match.
constexpr int kLiteralBits = 9;

/// Holds a recent position for each hash of four bytes, or of seven.
template <int kHashedBytes>
class RecentPositions {
 public:
  explicit RecentPositions(Bytes content) : content_(content) {}

  void put(uint32_t hashedAt, uint32_t position) { slots_[hashAt(hashedAt)] = position + kBias; }
  void note(uint32_t position) { put(position, position); }

  /// Returns the match with the position that is held for this one. It may be too short to use.
  Match matchAt(uint32_t position) const {
    const uint32_t distance = position + kBias - slots_[hashAt(position)];
    if (distance > kMaxDistance) return {};
    const uint8_t* here = &content_[position];
    return {position, commonLength(here - distance, here, &content_[content_.size() - kEndMargin]),
            distance};
  }

 private:
  static constexpr int kBits = 14;

  uint32_t hashAt(uint32_t position) const {
    if constexpr (kHashedBytes == 4) return hashOfFour(&content_[position], kBits);
    return (wordAt<uint64_t>(&content_[position]) << 8) * 58295818150454627U >> (64 - kBits);
  }

  Bytes content_;
  uint32_t slots_[1 << kBits] = {};
};

class TwoTables {
 public:
  explicit TwoTables(Bytes content) : long_(content), short_(content) {}

  Match search(uint32_t position, bool mayStartLater) {
    Match match = long_.matchAt(position);
    long_.note(position);
    if (match.length >= kMinMatch) return match;
    match = short_.matchAt(position);
    short_.note(position);
    if (match.length < kMinMatch || !mayStartLater) return match;
    const Match later = long_.matchAt(position + 1);
    if (later.length <= match.length) return match;
    long_.note(position + 1);
    return later;
  }

  /// LZ4 hashes the bytes where the match starts, but counts from where it was found.
  void noteStart(uint32_t start, uint32_t foundAt) {
    long_.put(start + 1, foundAt + 1);
    long_.put(start + 2, foundAt + 2);
    short_.put(start + 1, foundAt + 1);
  }

  void noteEnd(uint32_t end) {
    if (end > 5) long_.note(end - 5);
    long_.note(end - 3);
    long_.note(end - 2);
    short_.note(end - 2);
    short_.note(end - 1);
  }

 private:
  RecentPositions<7> long_;
  RecentPositions<4> short_;
};

}  // namespace

void findTwoTableMatches(Bytes content, MatchSink& sink) {
  const auto tables = std::make_unique<TwoTables>(content);
  const size_t lastStart = content.size() - kStartMargin;
  for (uint32_t position = 0, anchor = 0; position <= lastStart;) {
    const Match found = tables->search(position, position < lastStart);
    if (found.length < kMinMatch) {
      position += 1 + ((position - anchor) >> kLiteralBits);
      continue;
    }
    const Match match = grownBack(content, found, anchor);
    if (!sink.take(match) || match.end() > lastStart) return;
    tables->noteStart(match.start, position);
    tables->noteEnd(match.end());
    position = anchor = match.end();
  }
}

}  // namespace coldframe::lz4
