// Inflates a deflate stream a block at a time, and can pause anywhere inside a block.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "wrappers/deflate/blocks.h"

namespace coldframe::deflate {

/// The state is all zeros at the start of a stream. A copy of it, with the last 32 KiB of output,
/// is a checkpoint.
struct InflateState {
  bool insideBlock = false;
  BlockHeader header;
};

enum class InflateStop : uint8_t { kBlockEnd, kStreamEnd, kNeedsInput, kNeedsOutput };

struct InflateBuffers {
  Bytes input;
  size_t inputBit = 0;
  /// This is true when no more input follows.
  bool inputIsAll = false;
  /// Holds the stream's earlier output before `outputAt`. Bytes after the new output may change.
  std::span<uint8_t> output;
  size_t outputAt = 0;
};

/// Advances `inputBit` and `outputAt`. Throws MalformedFrame where the stream is not deflate.
InflateStop inflateBlock(InflateState& state, InflateBuffers& buffers);

}  // namespace coldframe::deflate
