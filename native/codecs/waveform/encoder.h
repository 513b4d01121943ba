// Declares the parts of encoding that run on the host, whichever device codes the samples.
#pragma once

#include <functional>
#include <vector>

#include "codecs/waveform/codec.h"
#include "samples/side_stream.h"

namespace coldframe::waveform {

/// A step codes a token, and raw bits in up to two pieces.
constexpr size_t kPutsPerStep = 3;

struct PlannedTile {
  SideWriter plans;
  SideWriter side;
  /// This is the total over all of its channels that are not constant.
  size_t codedSteps = 0;
};

/// This is valid until the next channel is planned.
struct PlannedChannel {
  const ChannelPlan& plan;
  History history;
  int channel;
  const int32_t* differences;
};

/// Plans each tile's channels and passes them to `take` in order, one at a time so that each stays
/// in the cache.
std::vector<PlannedTile> planBlock(const Recording& recording, Bytes block,
                                   const std::function<void(const PlannedChannel&)>& take);

/// `streamOf` is called once for each tile, in order.
Frame writeFrame(const Recording& recording, Bytes block, const Model& model,
                 std::span<const PlannedTile> tiles,
                 const std::function<Bytes(size_t tile)>& streamOf, MutableBytes buffer);

}  // namespace coldframe::waveform
