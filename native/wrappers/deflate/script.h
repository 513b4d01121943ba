// A script holds what it takes, beyond the content, to write a run of deflate blocks again.
// docs/format/deflate.md gives its layout.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "wrappers/deflate/inflate.h"

namespace coldframe::deflate {

constexpr size_t kMaxRunBytes = size_t{64} << 20;

/// This is the content of a run, after up to 32 KiB of the same stream's earlier content.
struct RunContent {
  Bytes window;
  uint32_t historyBytes = 0;

  uint32_t end() const { return static_cast<uint32_t>(window.size()); }
  uint32_t size() const { return end() - historyBytes; }

  void requireWithinLimits() const {
    requireArgument(historyBytes <= kWindowBytes && historyBytes <= window.size() &&
                        window.size() - historyBytes <= kMaxRunBytes,
                    "a run's content is out of bounds");
  }
};

/// A run goes from a bit of the first byte up to `endBit`, or to the end of the last block. It may
/// start and end between two tokens of a block.
struct RunSource {
  Bytes bytes;
  uint32_t startBit = 0;
  size_t endBit = 0;
  /// This is the inflater's state at the start.
  InflateState state = {};
};

/// `earlier` is the script of a run that is likely to come from the same writer, or else a likely
/// level as its only byte, or nothing. Throws MalformedFrame for blocks that no script can
/// describe.
ByteVector writeScript(const RunSource& source, RunContent content, Bytes earlier);

/// Writes the run's whole bytes and returns their count. The script is untrusted.
size_t rebuildRun(Bytes script, RunContent content, MutableBytes buffer);

}  // namespace coldframe::deflate
