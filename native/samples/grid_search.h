// Finds the even spacing, if any, of floats that were once an instrument's counts.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace coldframe {

/// A grid is the points origin + index × step.
struct Grid {
  double origin;
  double step;

  double at(double index) const { return origin + index * step; }

  /// Returns the nearest point's index, or 0 if it would not fit 31 bits or `value` is a NaN.
  double indexOf(double value) const {
    // Adding and removing this leaves no bits below the point.
    constexpr double kRounder = 0x1.8p52;
    constexpr double kLimit = 0x1p31 - 1;
    const double index = (value - origin) / step + kRounder - kRounder;
    // With a mask in place of a branch, loops over this are vectorised.
    const uint64_t ifFits = uint64_t{0} - (std::abs(index) <= kLimit);
    return std::bit_cast<double>(std::bit_cast<uint64_t>(index) & ifFits);
  }
};

/// Leaves out the values, such as one for missing data, that lie no whole number of steps from
/// either neighbour. It leaves none if they have no step. They are as below.
std::vector<double> withoutStrays(std::span<const double> values);

/// Returns the line that fits `values` best, if they are evenly spaced. They are as below.
std::optional<Grid> fittedGrid(std::span<const double> values);

/// Returns grids that lie close to most of `values`, which are finite, distinct and sorted.
std::vector<Grid> plausibleGrids(std::span<const double> values);

}  // namespace coldframe
