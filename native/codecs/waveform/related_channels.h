// Picks the earlier channels that a channel's prediction may draw on.
#pragma once

#include <array>
#include <vector>

#include "codecs/waveform/kernels.h"

namespace coldframe::waveform {

class RelatedChannels {
 public:
  /// Call it for each channel of a tile in turn. It returns distances, the most useful first: each
  /// is the channel that explains most of what those before it leave.
  std::vector<int> add(const Training& training);

 private:
  static constexpr int kSlots = kMaxDistance + 1;

  std::array<Signature, kSlots> signatures_;
  /// This is indexed by the channel's slot, and then by distance.
  std::array<std::array<int32_t, kSlots>, kSlots> correlations_;
};

}  // namespace coldframe::waveform
