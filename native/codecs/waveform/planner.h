// Makes the encoder's choices for each channel: which terms, which weights, and how lanes start.
#pragma once

#include "codecs/waveform/kernels.h"
#include "codecs/waveform/related_channels.h"

namespace coldframe::waveform {

class Planner {
 public:
  /// Call it for each channel of a tile in turn. It writes the channel's history on the way.
  /// `usedBits` is what `takeDifferences` returned.
  void plan(const int32_t* differences, uint32_t usedBits, History history, int channel,
            ChannelPlan& plan);

 private:
  RelatedChannels related_;
};

}  // namespace coldframe::waveform
