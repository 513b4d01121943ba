// A writer's table of strings.
#pragma once

#include <cstdint>
#include <cstring>

#include "common/bytes.h"
#include "wrappers/lzw/codes.h"

namespace coldframe::lzw {

class Dictionary {
 public:
  /// A string of the content, and where its extension by the next byte goes.
  struct Match {
    uint32_t code;
    uint32_t end;
    /// This is kNoSlot if a search would not find that extension.
    uint32_t slot;
    uint32_t extendedHash;
  };

  explicit Dictionary(Bytes content) : content_(content) {
    for (uint32_t code = 0; code < kClear; code++) entries_[code] = {0, hashed(0, code), 1, 0};
  }

  /// Forgets the entries that `count` strings have made.
  void clear(uint32_t count) {
    for (uint32_t code = kFirstEntry; code < kFirstEntry + count && code < kCodeCount; code++)
      slots_[entries_[code].slot] = 0;
  }

  Match longestAt(uint32_t position) const {
    uint32_t code = content_[position];
    uint32_t hash = hashed(0, code);
    while (++position < content_.size()) {
      hash = hashed(hash, content_[position]);
      const uint32_t slot = find(code, content_[position], hash);
      if (slots_[slot] == 0) return {code, position, slot, hash};
      code = slots_[slot] % kCodeCount;
    }
    return {code, position, kNoSlot, 0};
  }

  /// The content must go on with the string of `code` at `position`.
  Match stated(uint32_t code, uint32_t position) const {
    const Entry& entry = entries_[code];
    const uint32_t end = position + entry.length;
    if (end == content_.size() || entry.slot == kNoSlot) return {code, end, kNoSlot, 0};
    const uint32_t hash = hashed(entry.hash, content_[end]);
    const uint32_t slot = find(code, content_[end], hash);
    return {code, end, slots_[slot] == 0 ? slot : kNoSlot, hash};
  }

  /// Returns whether `longestAt` gives this match too.
  bool isLongest(const Match& match) const {
    if (match.end == content_.size()) return entries_[match.code].slot != kNoSlot;
    return match.slot != kNoSlot;
  }

  bool matches(uint32_t code, uint32_t position) const {
    const Entry& entry = entries_[code];
    if (entry.length > content_.size() - position) return false;
    if (code < kClear) return content_[position] == code;
    return std::memcmp(&content_[entry.start], &content_[position], entry.length) == 0;
  }

  /// Makes the entry for a match at `position`, which has `count` strings before it.
  void extend(const Match& match, uint32_t position, uint32_t count) {
    const uint32_t code = kFirstEntry + count;
    if (code >= kCodeCount) return;
    entries_[code] = {position, match.extendedHash, static_cast<uint16_t>(match.end - position + 1),
                      static_cast<uint16_t>(match.slot)};
    if (match.slot != kNoSlot)
      slots_[match.slot] = keyOf(match.code, content_[match.end]) * kCodeCount + code;
  }

 private:
  static constexpr int kSlotBits = 15;
  static constexpr uint32_t kNoSlot = 1 << kSlotBits;

  struct Entry {
    uint32_t start;
    uint32_t hash;
    uint16_t length;
    uint16_t slot;
  };

  /// A hash of a string's bytes, unlike one of its prefix's code, need not wait for a look-up.
  static uint32_t hashed(uint32_t hash, uint32_t byte) { return (hash + byte + 1) * 0x9e3779b1; }
  static uint32_t keyOf(uint32_t prefix, uint32_t byte) { return prefix << 8 | byte; }

  /// Returns the slot that holds an extension, or the empty one that would.
  uint32_t find(uint32_t prefix, uint32_t byte, uint32_t hash) const {
    uint32_t slot = hash >> (32 - kSlotBits);
    while (slots_[slot] != 0 && slots_[slot] / kCodeCount != keyOf(prefix, byte))
      slot = (slot + 1) % kNoSlot;
    return slot;
  }

  Bytes content_;
  Entry entries_[kCodeCount];
  /// Each holds a key and its code, or zero.
  uint32_t slots_[kNoSlot + 1] = {};
};

}  // namespace coldframe::lzw
