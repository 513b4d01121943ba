// Fits a linear predictor. Only IEEE operations in a fixed order are used, so every machine finds
// the same weights.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace coldframe {

/// Returns the base-2 logarithm of a positive value, within 0.0002. Unlike libm's, it is the same
/// on every machine.
double portableLog2(double value);

/// This is a Cholesky factorisation that grows by one feature at a time, in an order that the
/// caller picks.
class LeastSquares {
 public:
  /// `products` is the (features + 1)² row-major matrix of summed products, the target last. Only
  /// its lower triangle is read. `ridge` > 0 is added to each feature's own product.
  LeastSquares(int features, std::span<const int64_t> products, double ridge);

  /// Lets the predictor use a feature that it does not use yet.
  void include(int feature);
  void includeAll();
  /// Goes back to the first `count` features that were included. None can be included afterwards.
  void keepFirst(int count);

  /// These return how much `error` would fall if a feature were included, or it and the next one.
  double gainOf(int feature) const;
  double gainOfPair(int first) const;
  /// Returns the summed squared error of the best predictor over the included features.
  double error() const { return remaining_[features_]; }

  /// Returns one weight per feature, which is zero unless the feature is included. With a `unit`,
  /// each is a multiple of it within ±`limit` units, and the weights rounded later make up for
  /// those rounded earlier.
  std::vector<double> weights(double unit = 0, int limit = INT16_MAX) const;
  /// Returns the error that rounding the weights to multiples of 1 is expected to add. It grows
  /// with the square of the unit.
  double roundingError() const;

 private:
  const double* column(size_t rank) const { return &columns_[rank * (features_ + 1)]; }

  int features_;
  double ridge_;
  std::vector<double> products_;
  /// For each feature and for the target, this is the summed square that the included features
  /// leave unexplained.
  std::vector<double> remaining_;
  /// These are likewise the unexplained part of each feature's product with the target, and with
  /// the next feature.
  std::vector<double> withTarget_;
  std::vector<double> withNext_;
  std::vector<int> included_;
  /// For each included feature, these hold its column of the factor and the pivot that it was
  /// scaled by.
  std::vector<double> columns_;
  std::vector<double> pivots_;
};

}  // namespace coldframe
