#include "codecs/waveform/card_plans.h"

#include <span>

namespace coldframe::waveform {

size_t historyPlacesOf(const Recording& recording) {
  size_t gaps = 1;
  for (const Tile& tile : recording.tiles()) gaps += tile.channels();
  return recording.lanePlaces() + gaps * kHistoryGap * kGroupLanes;
}

CardChannel* CardPlans::add(const ChannelPlan& plan, int steps) {
  const int historyRow = historyRow_;
  historyRow_ += steps + kHistoryGap;
  if (plan.stageCount == 0) return nullptr;

  const auto firstStage = static_cast<int>(stages_.size());
  int begin = 0;
  for (const Stage& stage : std::span(plan.stages, plan.stageCount)) {
    if (stage.end > begin) addStage(stage, begin, steps);
    begin = stage.end;
  }
  channels_.push_back(
      {steps, plan.historyShift, firstStage, static_cast<int>(stages_.size()), historyRow, rows_});
  rows_ += steps;
  return &channels_.back();
}

void CardPlans::addStage(const Stage& stage, int begin, int steps) {
  CardStage added{
      {}, begin, stage.end, stage.meanExponent, stage.shift, static_cast<int>(terms_.size()), 0};
  for (const Term term : std::span(stage.terms, stage.termCount)) {
    if (term.distance == 0 && term.lag < kChunkSteps) {
      added.nearWeights[term.lag - 1] += static_cast<int16_t>(term.weights);
      added.nearWeights[term.lag] += term.weights >> 16;
    } else {
      const int rowsBack = term.distance * (steps + kHistoryGap) + term.lag;
      terms_.push_back({-rowsBack * kGroupLanes, term.weights});
    }
  }
  added.endTerm = static_cast<int>(terms_.size());
  stages_.push_back(added);
}

StagedPlans CardPlans::stage(offload::Staging& staging) const {
  return {staging.put(channels_), staging.put(stages_), staging.put(terms_),
          static_cast<size_t>(rows_)};
}

}  // namespace coldframe::waveform
