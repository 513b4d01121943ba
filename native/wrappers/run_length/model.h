// Predicts the packets of PackBits writers. See docs/format/run-length.md.
#pragma once

#include "common/bytes.h"

namespace coldframe::run_length {

/// A packet is named by its first byte.
constexpr uint8_t kEmptyPacket = 128;

inline bool isLiteral(uint8_t header) { return header < kEmptyPacket; }

inline size_t contentBytesOf(uint8_t header) {
  if (header == kEmptyPacket) return 0;
  return isLiteral(header) ? header + 1 : 257 - header;
}

/// How many bytes follow the header.
inline size_t bodyBytesOf(uint8_t header) {
  if (header == kEmptyPacket) return 0;
  return isLiteral(header) ? header + 1 : 1;
}

/// Which two equal bytes end a literal.
enum Stop : uint8_t {
  kAnyPair,
  kTriple,
  kTripleOrLastPair,
  kTripleInWindow,
  kUnlessBetweenSingles,
  kSecondPair,
  kSecondPairInWindow,
  kNever,
  kStopCount,
};

enum Habit : uint8_t {
  kCrossesRows = 1,
  kPairOpens = 2,
  kPairFollowsRepeat = 4,
  kFinishesRuns = 8,
  kShortRepeats = 16,
  kShortLiterals = 32,
  kGivesUpRows = 64,
  kHabitLimit = 128,
};

struct Style {
  uint8_t stop = kAnyPair;
  uint8_t habits = 0;

  bool has(Habit habit) const { return (habits & habit) != 0; }
  bool isValid() const { return stop < kStopCount && habits < kHabitLimit; }
};

class Model {
 public:
  Model(Style style, Bytes content, size_t rowBytes);

  /// Returns the header that is expected at `at`, which never goes back from call to call.
  uint8_t predict(size_t at, bool followsRepeat);

 private:
  uint8_t choose(size_t at, bool followsRepeat) const;
  size_t literalBytes(size_t at) const;
  size_t findPair(size_t from, size_t limit) const;
  size_t runBytes(size_t at, size_t most) const;
  bool isPair(size_t at) const { return at + 1 < rowEnd_ && bytes_[at] == bytes_[at + 1]; }
  bool rowWouldGrow() const;

  Style style_;
  Bytes bytes_;
  size_t rowBytes_;
  size_t mostRepeated_;
  size_t mostLiteral_;
  size_t rowStart_ = 0;
  size_t rowEnd_ = 0;
  bool isRowGivenUp_ = false;
};

}  // namespace coldframe::run_length
