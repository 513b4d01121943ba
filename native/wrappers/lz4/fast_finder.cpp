#include <array>

#include "wrappers/lz4/finders.h"

namespace coldframe::lz4 {
namespace {

/// Content shorter than this gets twice as many slots, of half the size.
constexpr size_t kShortContent = 65547;
/// The stride grows by one after each `1 << kPatienceBits` misses.
constexpr int kPatienceBits = 6;

/// Holds the last position that was tried with each hash.
template <class Position, int kHashedBytes>
class LastSeen {
 public:
  explicit LastSeen(const uint8_t* content) : content_(content) {}

  /// Notes a position, and returns the one that it replaces.
  uint32_t exchange(uint32_t position) {
    Position& slot = slots_[hashAt(content_ + position)];
    const uint32_t earlier = slot;
    slot = static_cast<Position>(position);
    return earlier;
  }

 private:
  static constexpr int kBits = sizeof(Position) == 2 ? 13 : 12;

  static uint32_t hashAt(const uint8_t* bytes) {
    if constexpr (kHashedBytes == 4) return hashOfFour(bytes, kBits);
    return (wordAt<uint64_t>(bytes) << 24) * 889523592379U >> (64 - kBits);
  }

  const uint8_t* content_;
  std::array<Position, 1 << kBits> slots_{};
};

template <class Table>
void findWith(Bytes content, uint32_t acceleration, MatchSink& sink) {
  const uint8_t* bytes = content.data();
  const auto lastStart = static_cast<uint32_t>(content.size() - kStartMargin);
  Table table(bytes);
  uint32_t source = 0;
  const auto matchesAt = [&](uint32_t position) {
    source = table.exchange(position);
    return wordAt<uint32_t>(bytes + source) == wordAt<uint32_t>(bytes + position) &&
           position - source <= kMaxDistance;
  };

  for (uint32_t anchor = 0;;) {
    uint32_t position = anchor;
    if (anchor == 0 || !matchesAt(position)) {
      position++;
      for (uint32_t stride = 1, misses = acceleration << kPatienceBits;; misses++) {
        if (position + stride > lastStart + 1) return;
        if (matchesAt(position)) break;
        position += stride;
        stride = misses >> kPatienceBits;
      }
    }
    const Match match = grownMatch(content, source, position, anchor);
    anchor = match.end();
    if (!sink.take(match) || anchor > lastStart) return;
    table.exchange(anchor - 2);
  }
}

}  // namespace

void findFastMatches(Bytes content, Model model, MatchSink& sink) {
  const auto findInShort = model.finder == Finder::kFastOld ? findWith<LastSeen<uint16_t, 5>>
                                                            : findWith<LastSeen<uint16_t, 4>>;
  const auto findInLong = model.finder == Finder::kFast32 ? findWith<LastSeen<uint32_t, 4>>
                                                          : findWith<LastSeen<uint32_t, 5>>;
  (content.size() < kShortContent ? findInShort : findInLong)(content, model.level, sink);
}

}  // namespace coldframe::lz4
