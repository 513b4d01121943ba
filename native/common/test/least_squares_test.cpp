#include "common/least_squares.h"

#include <array>
#include <cmath>

#include "testing/random.h"
#include "testing/test.h"

namespace coldframe {
namespace {

constexpr int kFeatures = 4;
constexpr double kRidge = 1e-3;

/// The target is 3 × feature 0 − feature 2 / 2. Feature 1 is noise and feature 3 is always zero.
std::vector<int64_t> exampleProducts() {
  test::Random random(1);
  std::vector<int64_t> products((kFeatures + 1) * (kFeatures + 1));
  for (int sample = 0; sample < 500; ++sample) {
    const int64_t first = random.below(1000);
    const int64_t half = random.below(1000);
    const std::array<int64_t, kFeatures + 1> row{first, random.below(1000), 2 * half, 0,
                                                 3 * first - half};
    for (size_t i = 0; i < row.size(); ++i) {
      for (size_t j = 0; j <= i; ++j) products[i * row.size() + j] += row[i] * row[j];
    }
  }
  return products;
}

TEST_CASE("an exact relation is found") {
  LeastSquares fit(kFeatures, exampleProducts(), kRidge);
  fit.includeAll();
  REQUIRE(fit.weights(0.25) == std::vector<double>{3, 0, -0.5, 0});
  REQUIRE(fit.weights(0.25, 8)[0] == 2);
  REQUIRE(fit.error() < 1);
}

TEST_CASE("the gain of a pair is what including it saves") {
  LeastSquares fit(kFeatures, exampleProducts(), kRidge);
  fit.include(2);
  const double before = fit.error();
  const double gain = fit.gainOfPair(0);
  fit.include(1);
  fit.include(0);
  REQUIRE(std::abs(before - fit.error() - gain) < 1e-9 * gain);
  fit.keepFirst(1);
  REQUIRE(std::abs(before - fit.error()) < 1e-9 * before);
  REQUIRE(fit.weights()[0] == 0);
}

TEST_CASE("the portable logarithm is close") {
  for (double value = 1e-9; value < 1e18; value *= 1.37) {
    REQUIRE(std::abs(portableLog2(value) - std::log2(value)) < 2e-4);
  }
}

}  // namespace
}  // namespace coldframe
