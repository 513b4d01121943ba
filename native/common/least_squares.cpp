#include "common/least_squares.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace coldframe {

double portableLog2(double value) {
  constexpr int kMantissaBits = 52;
  constexpr int64_t kBias = 1023;
  constexpr double kTwoOverLn2 = 2.8853900817779268;
  const auto bits = std::bit_cast<int64_t>(value);
  const int64_t exponent = (bits >> kMantissaBits) - kBias;
  const auto mantissa = std::bit_cast<double>(bits - exponent * (int64_t{1} << kMantissaBits));
  // This uses the series of ln(m) = 2 atanh((m - 1) / (m + 1)).
  const double ratio = (mantissa - 1) / (mantissa + 1);
  const double square = ratio * ratio;
  const double series = 1 + square * (1.0 / 3 + square * (1.0 / 5 + square / 7));
  return static_cast<double>(exponent) + kTwoOverLn2 * ratio * series;
}

LeastSquares::LeastSquares(int features, std::span<const int64_t> products, double ridge)
    : features_(features), ridge_(ridge), products_(products.size()), remaining_(features + 1) {
  const int size = features + 1;
  for (int row = 0; row < size; ++row) {
    for (int other = 0; other < row; ++other) {
      const auto product = static_cast<double>(products[row * size + other]);
      products_[row * size + other] = products_[other * size + row] = product;
    }
    remaining_[row] = static_cast<double>(products[row * size + row]) + ridge;
    products_[row * size + row] = remaining_[row];
  }
  for (int feature = 0; feature < features; ++feature) {
    withTarget_.push_back(products_[feature * size + features]);
    withNext_.push_back(products_[feature * size + feature + 1]);
  }
  columns_.reserve(products.size());
}

void LeastSquares::include(int feature) {
  const int size = features_ + 1;
  const size_t rank = included_.size();
  const double* products = &products_[static_cast<size_t>(feature) * size];
  columns_.insert(columns_.end(), products, products + size);
  double* added = &columns_[rank * size];
  for (size_t earlier = 0; earlier < rank; ++earlier) {
    const double* known = column(earlier);
    const double share = known[feature];
    for (int row = 0; row < size; ++row) added[row] -= share * known[row];
  }
  const double pivot = std::sqrt(remaining_[feature]);
  const double scale = 1 / pivot;
  for (int row = 0; row < size; ++row) {
    added[row] *= scale;
    remaining_[row] = std::max(remaining_[row] - added[row] * added[row], ridge_);
  }
  const double toTarget = added[features_];
  for (int row = 0; row < size - 1; ++row) {
    withTarget_[row] -= added[row] * toTarget;
    withNext_[row] -= added[row] * added[row + 1];
  }
  included_.push_back(feature);
  pivots_.push_back(pivot);
}

void LeastSquares::includeAll() {
  for (int feature = 0; feature < features_; ++feature) include(feature);
}

void LeastSquares::keepFirst(int count) {
  for (size_t rank = count; rank < included_.size(); ++rank) {
    remaining_[features_] += column(rank)[features_] * column(rank)[features_];
  }
  included_.resize(count);
  pivots_.resize(count);
}

double LeastSquares::gainOf(int feature) const {
  return withTarget_[feature] * withTarget_[feature] / remaining_[feature];
}

double LeastSquares::gainOfPair(int first) const {
  const double share = withNext_[first] / remaining_[first];
  const double secondWithTarget = withTarget_[first + 1] - share * withTarget_[first];
  const double secondRemaining = std::max(remaining_[first + 1] - share * withNext_[first], ridge_);
  return gainOf(first) + secondWithTarget * secondWithTarget / secondRemaining;
}

std::vector<double> LeastSquares::weights(double unit, int limit) const {
  std::vector<double> weights(features_);
  for (size_t rank = included_.size(); rank-- > 0;) {
    double sum = column(rank)[features_];
    for (size_t later = rank + 1; later < included_.size(); ++later) {
      sum -= column(rank)[included_[later]] * weights[included_[later]];
    }
    double weight = sum / pivots_[rank];
    if (!std::isfinite(weight)) weight = 0;
    if (unit > 0) weight = unit * std::clamp<double>(std::round(weight / unit), -limit, limit);
    weights[included_[rank]] = weight;
  }
  return weights;
}

double LeastSquares::roundingError() const {
  constexpr double kVarianceOfRounding = 1.0 / 12;
  double sum = 0;
  for (const double pivot : pivots_) sum += pivot * pivot;
  return sum * kVarianceOfRounding;
}

}  // namespace coldframe
