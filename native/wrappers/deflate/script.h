// A script holds what it takes, beyond the content, to write a run of deflate blocks again.
// docs/format/gzip.md gives its layout.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "wrappers/deflate/bits.h"
#include "wrappers/deflate/matcher.h"

namespace coldframe::deflate {

constexpr size_t kMaxRunBytes = size_t{64} << 20;

enum class BlockKind : uint8_t { kStored, kFixed, kPredictedTrees, kStatedTrees };
constexpr uint32_t kLastBlockFlag = 4;

/// A correction's number for a match is its length less this. A literal's is zero.
constexpr uint32_t kLengthBias = kMinMatch - 1;

/// This is the content of a run, after up to 32 KiB of the same stream's earlier content.
struct RunContent {
  Bytes window;
  uint32_t historyBytes = 0;

  void requireWithinLimits() const {
    requireArgument(historyBytes <= kWindowBytes && historyBytes <= window.size() &&
                        window.size() - historyBytes <= kMaxRunBytes,
                    "a run's content is out of bounds");
  }
};

/// A run is whole blocks, from a bit of the first byte up to `endBit`, or to the end of the last
/// block.
struct RunSource {
  Bytes bytes;
  uint32_t startBit = 0;
  size_t endBit = 0;
};

/// Tries `guess` first, then other settings until some fit. The script starts with the winner.
/// Throws MalformedFrame for blocks that no script can describe.
std::vector<uint8_t> writeScript(RunSource source, RunContent content, Settings guess);

/// Writes the run's whole bytes and returns their count. The script is untrusted.
size_t rebuildRun(Bytes script, RunContent content, std::span<uint8_t> buffer);

}  // namespace coldframe::deflate
