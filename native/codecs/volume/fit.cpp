#include "codecs/volume/fit.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "codecs/volume/weight_fit.h"

namespace coldframe::volume {
namespace {

/// Weights are fitted afresh after about this many samples.
constexpr int32_t kSegmentSamples = 1024 * 1024;
constexpr int32_t kSamplesPerProbe = 256;
constexpr int32_t kMinProbes = 4096;

/// Looks for a background value, such as the padding outside a scanner's field of view or the level
/// at which it clips.
SpecialValues chooseSpecialValues(const Plane& plane) {
  constexpr int32_t kProbes = 1024;
  constexpr int32_t kMinShare = 32;
  std::vector<int16_t> probes(std::min(kProbes, plane.samples));
  const auto count = static_cast<int32_t>(probes.size());
  ProbePicker picker;
  for (int32_t index = 0; index < count; ++index) {
    probes[index] = plane.sampleAt(picker.next(index, count, plane.samples));
  }
  std::ranges::sort(probes);
  const auto countOf = [&](int32_t sample) {
    return std::ranges::upper_bound(probes, sample) - std::ranges::lower_bound(probes, sample);
  };
  int32_t commonest = probes[0];
  // The probes are sorted, so any value that is common enough is found at this stride.
  for (int32_t index = 0; index < count; index += kProbes / kMinShare) {
    if (countOf(probes[index]) > countOf(commonest)) commonest = probes[index];
  }
  SpecialValues special{plane.signFlip(), plane.sampleAt(0), false, 0, 0};
  // The peak of a smooth histogram is no background, and is better predicted like any other value.
  const auto beside = std::max(countOf(commonest - 1), countOf(commonest + 1));
  if (countOf(commonest) * kMinShare < count || countOf(commonest) < 3 * beside) return special;

  // Padding far from all other values would upset the predictor, so the nearest other value stands
  // in for it.
  int32_t gap = 0;
  for (const int32_t sample : probes) {
    const int32_t distance = sample - commonest;
    if (distance != 0 && (gap == 0 || std::abs(distance) < std::abs(gap))) gap = distance;
  }
  special.hasBackground = true;
  special.background = commonest;
  special.standIn = std::abs(gap) > 1 ? commonest + gap : commonest;
  if (special.border == special.background) special.border = special.standIn;
  return special;
}

/// Describes the rows up to `endRow`. Their reference lies `lag` rows up, and they have none if
/// that is 0.
struct RowRange {
  int32_t endRow;
  int32_t lag;
};

/// The first slice has no reference. The first component's other slices refer to the slice before,
/// and a later component refers to the component before.
std::vector<RowRange> rowRangesOf(const Plane& plane, const Layout& layout) {
  const int32_t rows = layout.rows();
  if (layout.columns != plane.columns || plane.sliceRows < kMinLag) return {{rows, 0}};
  const int32_t componentRows = rows / plane.components;
  std::vector<RowRange> ranges{{plane.sliceRows, 0}, {componentRows, plane.sliceRows}};
  constexpr int32_t kMaxFittedApart = 8;
  for (int32_t done = 2; done <= plane.components; ++done) {
    if (done <= kMaxFittedApart || done == plane.components) {
      ranges.push_back({done * componentRows, componentRows});
    }
  }
  return ranges;
}

void addSegment(const Plane& plane, int32_t endTurn, int32_t lag, Plan& plan) {
  Segment segment = plan.segments.empty() ? Segment{} : plan.segments.back();
  const auto middleOf = [&](int32_t turn) {
    const int64_t row = turn - (plan.layout.lastLane() + 1) / 2;
    return static_cast<int32_t>(std::clamp<int64_t>(row * plan.layout.columns, 0, plane.samples));
  };
  const int32_t first = middleOf(segment.endTurn);
  const int32_t end = middleOf(endTurn);
  const int32_t samples = end - first;
  const int32_t probes = std::max(samples / kSamplesPerProbe, std::min(samples / 8, kMinProbes));
  const int rounds = plan.segments.empty() ? 2 : 1;
  segment.endTurn = endTurn;
  segment.lag = std::max(lag, kMinLag);
  WeightFit{plane, plan, first, end, probes, lag == 0 ? kOwnTaps : kTaps, rounds}.improve(segment);
  plan.segments.push_back(segment);
}

/// Slices too short to be bands refer to their own stream, so the first of each band has nothing to
/// refer to. This gives those the weights of the plane's first slice.
void startBandsAfresh(const Plane& plane, Plan& plan) {
  const Layout& layout = plan.layout;
  std::vector<Segment>& segments = plan.segments;
  for (int32_t row = layout.bandRows; row + plane.sliceRows < layout.rows() / plane.components;
       row += layout.bandRows) {
    const int32_t start = row + layout.lastLane();
    Segment first = segments.front();
    first.endTurn = start + plane.sliceRows;
    const auto after = std::ranges::upper_bound(segments, first.endTurn, {}, &Segment::endTurn);
    const auto within = std::ranges::lower_bound(segments, start, {}, &Segment::endTurn);
    Segment before = *within;
    before.endTurn = start;
    segments.insert(segments.erase(within, after), {before, first});
  }
}

}  // namespace

Plan fitPlan(const Plane& plane) {
  const Layout layout = chooseLayout(plane);
  Plan plan{layout, chooseSpecialValues(plane), {}};
  int32_t turn = 0;
  const std::vector<RowRange> ranges = rowRangesOf(plane, layout);
  for (const RowRange range : ranges) {
    // The last lane is the last to finish these rows.
    const int32_t endTurn = range.endRow + layout.lastLane();
    const int64_t samples = int64_t{endTurn - turn} * layout.columns;
    for (auto left = std::max<int64_t>(samples / kSegmentSamples, 1); turn < endTurn; --left) {
      turn += static_cast<int32_t>(divideRoundingUp<int64_t>(endTurn - turn, left));
      addSegment(plane, turn, range.lag, plan);
    }
  }
  if (ranges.size() > 1 && plane.sliceRows < kMinBandRows) startBandsAfresh(plane, plan);
  return plan;
}

}  // namespace coldframe::volume
