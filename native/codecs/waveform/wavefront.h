// Schedules prediction on a card. Each channel has a warp, which keeps far enough behind the
// channels that it draws on for all the taps of a chunk to come from earlier rounds.
#pragma once

#include <array>
#include <vector>

#include "codecs/waveform/card_work.h"

namespace coldframe::waveform {

class Wavefront {
 public:
  void startTile(int channels);
  /// Call it for each channel of the tile in turn. It returns the channel's delay.
  int add(const ChannelPlan& plan, int steps);

  const std::vector<Team>& teams() const { return teams_; }
  /// Returns how many warps have work in an average round.
  size_t busyWarps() const;

 private:
  std::vector<Team> teams_;
  /// For each team, this is the number of chunks that it predicts.
  std::vector<int> chunks_;
  /// These are for the present tile's channels.
  std::vector<int> delays_;
  /// For each warp of the present team, this is the round from which it is free.
  std::array<int, kTeamWarps> freeFrom_{};
};

}  // namespace coldframe::waveform
