// Lays out a block's plans in the form that a card's kernels read.
#pragma once

#include <vector>

#include "codecs/waveform/card_work.h"
#include "codecs/waveform/recording.h"
#include "offload/slot.h"

namespace coldframe::waveform {

struct StagedPlans {
  offload::Array<CardChannel> channels;
  offload::Array<CardStage> stages;
  offload::Array<FarTerm> terms;
  /// This is the total of the channels' steps.
  size_t rows;

  size_t places() const { return rows * kGroupLanes; }
};

/// Returns how many values a card's history holds for this block.
size_t historyPlacesOf(const Recording& recording);

class CardPlans {
 public:
  /// Call it for each channel of each tile in turn. It returns the channel's entry, which is valid
  /// until the next call, or null for a constant channel.
  CardChannel* add(const ChannelPlan& plan, int steps);

  int channelCount() const { return static_cast<int>(channels_.size()); }
  StagedPlans stage(offload::Staging& staging) const;

 private:
  void addStage(const Stage& stage, int begin, int steps);

  std::vector<CardChannel> channels_;
  std::vector<CardStage> stages_;
  std::vector<FarTerm> terms_;
  int historyRow_ = kHistoryGap;
  int rows_ = 0;
};

}  // namespace coldframe::waveform
