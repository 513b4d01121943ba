// These are the fields of a script that both its writer and its reader know.
#pragma once

#include "wrappers/deflate/model.h"
#include "wrappers/deflate/trees.h"

namespace coldframe::deflate {

/// Writers that work in parallel start afresh at regular places.
struct Restarts {
  static constexpr uint32_t kMinPeriod = 16384;

  /// This is 0 if there are none.
  uint32_t period = 0;
  /// This much of the run comes before the first.
  uint32_t first = 0;
  /// The writer is given this much history at each.
  uint32_t carried = 0;
};

struct ScriptHeader {
  static constexpr uint32_t kMaxFailedSearches = 8;

  /// The first form has only zlib's model, and its corrections lie among its blocks.
  bool isFirstForm = false;
  Model model;
  /// This counts the searches for a model that fits which have failed in a row. Only the writer of
  /// the next script uses it.
  uint32_t failedSearches = 0;
  Restarts restarts;

  static ScriptHeader read(ByteReader& script);
  void write(ByteVector& script) const;
};

enum class BlockKind : uint8_t {
  kStored,
  kFixed,
  kZlibTrees,
  kStatedTrees,
  kLibdeflateTrees,
  kOldLibdeflateTrees,
  kIsalTrees
};

/// These kinds have the predicted trees of `kTreeStyles`, in that order.
inline constexpr std::array kPredictedKinds{BlockKind::kZlibTrees, BlockKind::kLibdeflateTrees,
                                            BlockKind::kOldLibdeflateTrees, BlockKind::kIsalTrees};

struct BlockHead {
  BlockKind kind = BlockKind::kStored;
  bool last = false;
  /// The block's header lies before the run.
  bool isContinued = false;
  /// The block's end lies after the run.
  bool isUnfinished = false;

  static BlockHead read(ByteReader& script, bool isFirstForm);
  void write(ByteVector& script) const;
};

void appendNumber(ByteVector& script, size_t value);

inline uint32_t readNumber(ByteReader& script, size_t limit) {
  return static_cast<uint32_t>(script.varint(limit));
}

}  // namespace coldframe::deflate
