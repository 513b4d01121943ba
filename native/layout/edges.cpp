#include "layout/edges.h"

#include <algorithm>
#include <numeric>

#include "common/least_squares.h"

namespace coldframe::layout {
namespace {

constexpr float kStillBits = 0.01F;
/// A step is wild if it has this many bits more than its channel's mean step.
constexpr float kWildMargin = 4.5;
/// How often headers, with their padding, text and tables, seem to stand still or step as usual.
constexpr double kStillInHeader = 0.45;
constexpr double kUsualInHeader = 0.25;
constexpr float kWildEvidence = -5;

/// Calls `visit(at, channel)` for the places from `first` up to `end`. Place 0 lies at `column`.
template <class Visit>
void forEachPlace(std::span<const uint32_t> runs, size_t column, size_t first, size_t end,
                  Visit visit) {
  size_t into = (column + first) % std::accumulate(runs.begin(), runs.end(), size_t{0});
  size_t channel = 0;
  while (into >= runs[channel]) into -= runs[channel++];
  for (size_t at = first; at < end; ++at) {
    visit(at, channel);
    if (++into < runs[channel]) continue;
    into = 0;
    if (++channel == runs.size()) channel = 0;
  }
}

/// Returns the length of the start of `evidence` that speaks most against samples.
size_t leastLikelyStart(std::span<const float> evidence) {
  double sum = 0;
  double least = 0;
  size_t length = 0;
  size_t best = 0;
  for (const float one : evidence) {
    sum += one;
    ++length;
    if (sum >= least) continue;
    least = sum;
    best = length;
  }
  return best;
}

}  // namespace

StepModel::StepModel(Signal reference, std::span<const uint32_t> runs, size_t lag)
    : runs_(runs.begin(), runs.end()), lag_(lag) {
  requireArgument(!runs.empty() && std::ranges::min(runs) > 0 && lag > 0, "no such record");
  struct Tally {
    double still = 0;
    double moving = 0;
    double bits = 0;
  };
  std::vector<Tally> tallies(runs.size());
  forEachPlace(runs, 0, lag, reference.size(), [&](size_t at, size_t channel) {
    const float bits = stepBits(reference[at] - reference[at - lag]);
    ++(bits < kStillBits ? tallies[channel].still : tallies[channel].moving);
    tallies[channel].bits += bits;
  });
  for (const auto [still, moving, bits] : tallies) {
    const double stillShare = (still + 0.5) / (still + moving + 1);
    channels_.push_back({static_cast<float>(bits / std::max(moving, 1.0)) + kWildMargin,
                         static_cast<float>(portableLog2(stillShare / kStillInHeader)),
                         static_cast<float>(portableLog2((1 - stillShare) / kUsualInHeader))});
  }
}

std::vector<float> StepModel::evidenceOf(Signal signal, size_t column) const {
  std::vector<float> evidence(signal.size() - std::min(lag_, signal.size()));
  forEachPlace(runs_, column, lag_, signal.size(), [&](size_t at, size_t channel) {
    const float bits = stepBits(signal[at] - signal[at - lag_]);
    const auto [limit, still, usual] = channels_[channel];
    // Padding stands still just as a flat channel does, so that proves nothing.
    const float calm = bits < kStillBits ? std::min(still, 0.0F) : usual;
    evidence[at - lag_] = bits > limit ? kWildEvidence : calm;
  });
  return evidence;
}

size_t StepModel::headerLength(Signal signal, size_t column) const {
  return leastLikelyStart(evidenceOf(signal, column));
}

size_t StepModel::trailerLength(Signal signal, size_t column) const {
  std::vector<float> evidence = evidenceOf(signal, column);
  std::ranges::reverse(evidence);
  return leastLikelyStart(evidence);
}

}  // namespace coldframe::layout
