// The sequence that a block's reads have shown so far. A read is laid on it in segments. Where it
// covers known cells it is predicted by them and votes on them, and elsewhere it fills them in.
#pragma once

#include <optional>

#include "codecs/reads/records.h"

namespace coldframe::reads {

/// Where a read lies: its base `at` is on cell `origin + direction * at`.
struct Diagonal {
  int32_t origin = 0;
  /// 1, or -1 for the other strand. 0 is nowhere.
  int32_t direction = 0;

  int64_t cellOf(uint32_t at) const { return origin + int64_t{direction} * at; }
  /// What turns a cell's base into the read's, and back.
  uint8_t complement() const { return direction < 0 ? 3 : 0; }
  bool operator==(const Diagonal&) const = default;

  static Diagonal through(int64_t cell, uint32_t at, int32_t direction) {
    return {static_cast<int32_t>(cell - int64_t{direction} * at), direction};
  }
};

/// How a segment's place is given.
enum Placing : uint32_t {
  kLoose,    ///< It has none.
  kFresh,    ///< On cells that no read has used.
  kShifted,  ///< Near the segment before it, after an insertion or a deletion.
  kFacingMate,
  kAnywhere,
  kPlacings
};

struct Segment {
  uint32_t from = 0;
  uint32_t to = 0;
  Placing placing = kLoose;
  Diagonal diagonal;
};

class Consensus {
 public:
  static constexpr uint32_t kMaxCellBits = 26;

  Consensus(ByteVector& memory, size_t bases) {
    memory.assign(std::min(2 * bases + 4096, size_t{1} << kMaxCellBits), 0);
    cells = memory;
  }

  bool holds(int64_t cell) const { return static_cast<uint64_t>(cell) < cells.size(); }

  /// Returns the first of `length` unused cells that follow `margin` others, if there is room.
  std::optional<uint32_t> freshCells(uint32_t length, uint32_t margin) const {
    if (uint64_t{used_} + margin + length > cells.size()) return {};
    return used_ + margin;
  }

  /// The margin lets later reads extend the segment at either end.
  std::optional<uint32_t> freshSegment(uint32_t length) const {
    return freshCells(length, std::min(length, 256U));
  }

  void markUsed(int64_t cell) { used_ = std::max(used_, static_cast<uint32_t>(cell) + 1); }

  /// Each is 0 while unknown, and then a base plus 4 times its lead in votes.
  MutableBytes cells;

 private:
  uint32_t used_ = 0;
};

}  // namespace coldframe::reads
