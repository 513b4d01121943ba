// Holds a thread's scratch memory, which encoding and decoding share.
#pragma once

#include "codecs/waveform/kernels.h"
#include "codecs/waveform/recording.h"
#include "common/scratch.h"

namespace coldframe::waveform {

class Workspace {
 public:
  static Workspace& ofThread() {
    thread_local Workspace workspace;
    return workspace;
  }

  /// Returns a buffer for a block of format 212 as 16-bit samples.
  uint8_t* unpacked(size_t packedBytes) { return unpacked_.take(packedBytes / 3 * 4); }
  uint8_t* batch(size_t bytes) { return batch_.take(bytes); }
  /// Returns a buffer for one channel in order of time. It has padding before it too.
  int32_t* series() { return series_.take(kGroupLanes + kPlaneCapacity) + kGroupLanes; }
  /// Returns a buffer for one channel, transposed into lanes.
  int32_t* plane() { return plane_.take(kPlaneCapacity); }

  History history(const Tile& tile) {
    const int slots = tile.historySlots();
    return {history_.take(slots * History::planeSize(tile.steps())), tile.steps(), slots};
  }

 private:
  Scratch<uint8_t> unpacked_;
  Scratch<uint8_t> batch_;
  Scratch<int32_t> series_;
  Scratch<int32_t> plane_;
  Scratch<int32_t> history_;
};

}  // namespace coldframe::waveform
