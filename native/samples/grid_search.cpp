#include "samples/grid_search.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace coldframe {
namespace {

/// Refines a guess at the step on ever wider gaps, as long as they stay close to its multiples.
std::optional<double> refineStep(std::span<const double> risingGaps, double step) {
  constexpr double kTolerance = 0.3;
  constexpr size_t kGapsPerMiss = 16;
  size_t misses = 0;
  double products = 0;
  double squares = 0;
  for (const double gap : risingGaps) {
    const double multiple = Grid{0, step}.indexOf(gap);
    if (multiple == 0 || std::abs(gap - multiple * step) > kTolerance * step) {
      if (++misses > risingGaps.size() / kGapsPerMiss) return std::nullopt;
      continue;
    }
    products += multiple * gap;
    squares += multiple * multiple;
    step = products / squares;
  }
  return step;
}

std::optional<double> findStep(std::span<const double> values) {
  // The narrowest gap among a few values may span several steps.
  constexpr int kMaxStepsInGap = 4;
  constexpr size_t kMinValues = 16;
  if (values.size() < kMinValues) return std::nullopt;
  std::vector<double> gaps(values.size() - 1);
  for (size_t i = 0; i < gaps.size(); ++i) gaps[i] = values[i + 1] - values[i];
  std::ranges::sort(gaps);
  for (int steps = 1; steps <= kMaxStepsInGap; ++steps) {
    if (const auto step = refineStep(gaps, gaps[0] / steps)) return step;
  }
  return std::nullopt;
}

/// Returns the least-squares line through the values, indexed by adding up their gaps.
Grid fitLine(std::span<const double> values, double step) {
  double index = 0;
  double indexes = 0;
  double squares = 0;
  double errors = 0;
  double products = 0;
  for (size_t i = 1; i < values.size(); ++i) {
    index += Grid{values[i - 1], step}.indexOf(values[i]);
    const double error = values[i] - values[0] - index * step;
    indexes += index;
    squares += index * index;
    errors += error;
    products += index * error;
  }
  const auto count = static_cast<double>(values.size());
  const double slope =
      (count * products - indexes * errors) / (count * squares - indexes * indexes);
  return {values[0] + (errors - slope * indexes) / count, step + slope};
}

/// Returns the step of the grid through zero that is closest to `line` at the values.
double fitThroughZero(std::span<const double> values, Grid line) {
  const double indexOfZero = line.indexOf(0);
  double products = 0;
  double squares = 0;
  for (const double value : values) {
    const double index = line.indexOf(value) - indexOfZero;
    products += index * (value - index * line.step);
    squares += index * index;
  }
  return line.step + products / squares;
}

/// People choose steps such as 0.1 or 0.0715.
double roundToFewDigits(double step) {
  constexpr double kLeastMantissa = 100;
  constexpr double kMaxScale = 1e22;
  double scale = 1;
  while (step * scale < kLeastMantissa && scale < kMaxScale) scale *= 10;
  return std::round(step * scale) / scale;
}

}  // namespace

std::vector<double> withoutStrays(std::span<const double> values) {
  constexpr double kTolerance = 0.125;
  const auto step = findStep(values);
  if (!step) return {};
  const auto followsInStep = [&](size_t i) {
    if (i == 0 || i == values.size()) return false;
    const double gap = values[i] - values[i - 1];
    return std::abs(gap - Grid{0, *step}.indexOf(gap) * *step) <= kTolerance * *step;
  };
  std::vector<double> kept;
  for (size_t i = 0; i < values.size(); ++i) {
    if (followsInStep(i) || followsInStep(i + 1)) kept.push_back(values[i]);
  }
  return kept;
}

std::optional<Grid> fittedGrid(std::span<const double> values) {
  const auto step = findStep(values);
  if (!step) return {};
  return fitLine(values, *step);
}

std::vector<Grid> plausibleGrids(std::span<const double> values) {
  const Grid wholeNumbers{0, 1};
  const auto isWhole = [&](double value) { return wholeNumbers.indexOf(value) == value; };
  std::vector<Grid> grids;
  if (std::ranges::all_of(values, isWhole)) grids.push_back(wholeNumbers);
  const std::optional<Grid> fitted = fittedGrid(values);
  if (!fitted) return grids;

  const Grid line = *fitted;
  const double throughZero = fitThroughZero(values, line);
  for (const Grid grid : {Grid{0, roundToFewDigits(line.step)},
                          Grid{0, static_cast<float>(throughZero)}, Grid{0, throughZero}, line}) {
    if (std::isfinite(grid.origin) && std::isfinite(grid.step) && grid.step > 0) {
      grids.push_back(grid);
    }
  }
  return grids;
}

}  // namespace coldframe
