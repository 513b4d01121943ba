#include "codecs/waveform/wavefront.h"

#include <algorithm>
#include <climits>
#include <span>

namespace coldframe::waveform {

void Wavefront::startTile(int channels) {
  delays_.clear();
  const ChannelRange last = teams_.empty() ? ChannelRange{} : teams_.back().channels;
  // Tiles of few channels share a team, so that its warps have work.
  if (!teams_.empty() && last.end - last.first + channels <= kTeamWarps) return;
  teams_.push_back({{last.end, last.end}, 0});
  chunks_.push_back(0);
  freeFrom_.fill(0);
}

int Wavefront::add(const ChannelPlan& plan, int steps) {
  // A constant channel's history is there from the start.
  if (plan.stageCount == 0) return delays_.emplace_back(INT_MIN);

  Team& team = teams_.back();
  int& freeFrom = freeFrom_[(team.channels.end++ - team.channels.first) % kTeamWarps];
  int delay = freeFrom * kChunkSteps;
  for (const Stage& stage : std::span(plan.stages, plan.stageCount)) {
    for (const Term term : std::span(stage.terms, stage.termCount)) {
      if (term.distance == 0) continue;
      delay = std::max(delay, delays_[delays_.size() - term.distance] + (kChunkSteps - term.lag));
    }
  }
  freeFrom = divideRoundingUp(delay + steps, kChunkSteps);
  team.rounds = std::max(team.rounds, freeFrom);
  chunks_.back() += freeFrom - delay / kChunkSteps;
  return delays_.emplace_back(delay);
}

size_t Wavefront::busyWarps() const {
  size_t warps = 0;
  for (size_t index = 0; index < teams_.size(); ++index)
    warps += chunks_[index] / std::max(teams_[index].rounds, 1);
  return warps;
}

}  // namespace coldframe::waveform
