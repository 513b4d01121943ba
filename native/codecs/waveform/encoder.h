// Declares the parts of encoding that run on the host, whichever device codes the samples.
#pragma once

#include <functional>
#include <vector>

#include "codecs/waveform/codec.h"
#include "samples/side_stream.h"

namespace coldframe::waveform {

struct PlannedTile {
  SideWriter plans;
  SideWriter side;
  /// For each stream, this is the total over its channels that are not constant.
  std::vector<size_t> codedSteps;
};

/// Points to the contents of a `PlannedTile`, wherever those are kept.
struct TileParts {
  Bytes plans;
  Bytes side;
  std::span<const size_t> codedSteps;
};

/// This is valid until the next channel is planned.
struct PlannedChannel {
  const ChannelPlan& plan;
  History history;
  int channel;
  const int32_t* differences;
  /// This is what `takeDifferences` returned.
  uint32_t usedBits;
};

/// Plans each tile's channels and passes them to `take` in order, one at a time so that each stays
/// in the cache.
std::vector<PlannedTile> planBlock(const Recording& recording, Bytes block,
                                   const std::function<void(const PlannedChannel&)>& take);

/// Copies the opaque channels, one after another, to the start of `target`.
void gatherOpaque(const Recording& recording, Bytes block, MutableBytes target);

/// `buffer` starts with the opaque channels. `nextStream` is called for each stream that has any
/// steps, in order.
Frame writeFrame(const Recording& recording, const ModelLevels& model,
                 std::span<const TileParts> tiles,
                 const std::function<Bytes(size_t steps)>& nextStream, MutableBytes buffer);

}  // namespace coldframe::waveform
