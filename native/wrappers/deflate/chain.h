// Links each position of a window to the nearest earlier one with the same hash.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <utility>
#include <variant>

#include "wrappers/deflate/alphabet.h"
#include "wrappers/deflate/hash.h"

namespace coldframe::deflate {

inline uint32_t equalBytes(uint64_t difference) {
  return static_cast<uint32_t>(std::countr_zero(difference)) / 8;
}

/// Returns how many bytes from `position` on repeat those `distance` before, up to `limit`, which
/// must not pass the window's end.
inline uint32_t matchLength(Bytes window, uint32_t position, uint32_t distance, uint32_t limit) {
  const uint8_t* const here = window.data() + position;
  uint32_t length = 0;
  for (; length + sizeof(uint64_t) <= limit; length += sizeof(uint64_t)) {
    const uint64_t difference =
        load<uint64_t>(here + length) ^ load<uint64_t>(here + length - distance);
    if (difference != 0) return length + equalBytes(difference);
  }
  while (length < limit && here[length] == *(here + length - distance)) ++length;
  return length;
}

/// This is the memory of a chain. Streams are often tiny, so it is reused without being cleared:
/// each user's positions are offset to lie out of reach of all that it holds.
class Links {
 public:
  /// Links reach a window back from a search, and are made a little ahead of it.
  static constexpr uint32_t kRingSize = 2 * kWindowBytes;

  explicit Links(size_t windowBytes);

  /// This is the distance to the position before. It is 0 for one that is not indexed, and beyond
  /// the window if there is none.
  uint32_t operator[](uint32_t position) const { return tables_->links[position % kRingSize]; }

  /// `hashAt` maps a position to its hash.
  template <class HashAt>
  [[gnu::always_inline]] void add(uint32_t from, uint32_t to, HashAt hashAt) {
    Tables& tables = *tables_;
    for (uint32_t offset = offset_; from < to; ++from) {
      const uint32_t previous = std::exchange(tables.heads[hashAt(from)], from + offset);
      tables.links[from % kRingSize] =
          static_cast<uint16_t>(std::min(from + offset - previous, kRingSize - 1));
    }
  }

  /// Undoes `add` for the last positions.
  template <class HashAt>
  void remove(uint32_t from, uint32_t to, HashAt hashAt) {
    while (to-- > from) {
      if (const uint32_t link = (*this)[to]) tables_->heads[hashAt(to)] = to + offset_ - link;
    }
  }

  void leaveOut(uint32_t from, uint32_t to) {
    const uint32_t beforeWrap = std::min(to - from, kRingSize - from % kRingSize);
    std::fill_n(tables_->links.begin() + from % kRingSize, beforeWrap, 0);
    std::fill_n(tables_->links.begin(), to - from - beforeWrap, 0);
  }

 private:
  struct Tables {
    std::array<uint32_t, size_t{1} << 16> heads;
    std::array<uint16_t, kRingSize> links;
    uint32_t usedOffsets;
  };
  struct Recycle {
    void operator()(Tables* tables) const;
  };
  static std::vector<std::unique_ptr<Tables>>& spares();

  std::unique_ptr<Tables, Recycle> tables_;
  uint32_t offset_;
};

using Hash = std::variant<RollingHash, ProductHash, CrcHash, PairedHash>;

struct SearchLimits {
  /// No search tries more candidates.
  uint32_t tries;
  /// A match this long ends a search. It is at least 8.
  uint32_t nice;
  uint32_t maxDistance;
  /// Only the nearest position of a chain may lie at `maxDistance`, as in zlib.
  bool isEdgeForNearest = false;
  /// If the hash is of three bytes and no position is ever left out, this is the distance beyond
  /// which a match of three is of no use, and may go unreported. Otherwise it is 0.
  uint32_t maxShortDistance = 0;
};

/// Indexes positions in order, as searches come to them.
class Chain {
 public:
  /// No search looks further back than this from the furthest one so far.
  static constexpr uint32_t kReach = kWindowBytes + 1024;

  /// It works ahead in batches, which is faster, except where positions are often left out.
  Chain(Bytes window, Hash hash, bool indexesFirst, bool skipsOften = false)
      : window_(window),
        hash_(hash),
        links_(window.size()),
        aheadFrom_(skipsOften ? kQuietBytes : 0) {
    if (!indexesFirst) links_.leaveOut(0, end_ = 1);
  }

  const Links& links() const { return links_; }
  /// The positions before this are indexed or left out.
  uint32_t end() const { return end_; }
  bool worksAheadOf(uint32_t position) const { return position >= aheadFrom_; }

  [[gnu::always_inline]] uint32_t nearest(uint32_t position) {
    if (position >= end_) indexThrough(position);
    return links_[position];
  }

  /// Leaves out the positions between `position` and `next`.
  [[gnu::always_inline]] void skipAfter(uint32_t position, uint32_t next) {
    nearest(position);
    if (end_ > position + 1) undo(position + 1);
    end_ = skippedUpTo_ = std::max(next, skippedUpTo_);
    links_.leaveOut(position + 1, end_);
    aheadFrom_ = std::max(aheadFrom_, position + kQuietBytes);
  }

 private:
  static constexpr uint32_t kBatch = 1024;
  /// It works ahead again once it has left nothing out for this long.
  static constexpr uint32_t kQuietBytes = 4 * kBatch;

  [[gnu::always_inline]] void indexThrough(uint32_t position) {
    const uint32_t from = std::max(end_, position - std::min(position, kReach));
    const uint32_t to = std::min(position + (worksAheadOf(position) ? kBatch : 1),
                                 static_cast<uint32_t>(window_.size()));
    end_ = to;
    const uint32_t whole = std::clamp(wholeWords(), from, to);
    withHasher([&](auto hashAt)
                   __attribute__((always_inline)) { links_.add(from, whole, hashAt); });
    if (whole < to) links_.add(whole, to, [this](uint32_t at) { return hashNearEnd(at); });
  }

  /// The positions before this have four bytes.
  uint32_t wholeWords() const {
    return static_cast<uint32_t>(std::max<size_t>(window_.size(), 3) - 3);
  }
  uint32_t hashNearEnd(uint32_t position) const;
  void undo(uint32_t from);

  /// Calls `use` with a function that hashes any position that has four bytes.
  template <class Use>
  [[gnu::always_inline]] void withHasher(Use use) const {
    const auto hasherOf = [bytes = window_.data()](auto hash) {
      return [=](uint32_t at) { return hash(load<uint32_t>(bytes + at)); };
    };
    if (const auto* rolling = std::get_if<RollingHash>(&hash_)) return use(hasherOf(*rolling));
    if (const auto* product = std::get_if<ProductHash>(&hash_)) return use(hasherOf(*product));
    if (const auto* crc = std::get_if<CrcHash>(&hash_)) return use(hasherOf(*crc));
    use(hasherOf(*std::get_if<PairedHash>(&hash_)));
  }

  Bytes window_;
  Hash hash_;
  Links links_;
  uint32_t aheadFrom_;
  uint32_t end_ = 0;
  uint32_t skippedUpTo_ = 0;
};

}  // namespace coldframe::deflate
