#include <array>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <vector>

#include "samples/layout_guess.h"
#include "samples/viewing.h"
#include "testing/random.h"
#include "testing/test.h"

namespace coldframe {
namespace {

constexpr SampleType kByte{SampleEncoding::Unsigned, 8, false};
constexpr SampleType kPacked{SampleEncoding::Packed212, 12, false};
constexpr Scale kAsStored{1, 0};
constexpr float kEmpty = std::numeric_limits<float>::quiet_NaN();

TEST_CASE("reads signs byte orders and packed pairs") {
  const std::array<uint8_t, 5> bytes{0xff, 0x8f, 0x01, 0x02, 0x01};
  REQUIRE(SampleValues(bytes, {SampleEncoding::Signed, 24, true})[0] == -28927);
  REQUIRE(SampleValues(bytes, {SampleEncoding::Unsigned, 16, false})[1] == 0x0201);
  const SampleValues packed(bytes, kPacked);
  REQUIRE(packed.size() == 3);
  REQUIRE(packed[0] == -1);
  REQUIRE(packed[1] == -2047);
  REQUIRE(packed[2] == 0x102);
}

TEST_CASE("folds runs into columns and stays inside them") {
  const std::array<uint8_t, 8> bytes{1, 7, 99, 3, 5, 99, 2, 99};
  std::array least{kEmpty, kEmpty};
  std::array greatest = least;
  foldTrace({bytes, kByte}, {0, 5, 2, 3}, {2, 1}, {0, 0.5}, least, greatest);
  REQUIRE(least == std::array{3.0F, 5.0F});
  REQUIRE(greatest == std::array{15.0F, 11.0F});
}

TEST_CASE("refuses a walk that leaves the samples") {
  const std::array<uint8_t, 8> bytes{};
  std::array<float, 4> out{};
  for (const SampleWalk walk :
       {SampleWalk{8, 1, 1, 1}, {0, 6, 2, 4}, {0, 2, 0, 1}, {0, 10, 9, 1}}) {
    REQUIRE_THROWS_AS(foldTrace({bytes, kByte}, walk, kAsStored, {0, 1}, out, out),
                      std::invalid_argument);
  }
}

TEST_CASE("differs by bits where values are equal") {
  const std::array<uint8_t, 8> zeros{};
  const std::array<uint8_t, 8> withMinusZero{0, 0, 0, 0, 0, 0, 0, 0x80};
  constexpr SampleType kFloat{SampleEncoding::Float, 32, false};
  std::array<double, 2> differences{};
  REQUIRE(subtractSamples({zeros, kFloat}, {withMinusZero, kFloat}, differences) == 1);
  REQUIRE(differences[0] == 0);
  REQUIRE(std::isinf(differences[1]));
}

TEST_CASE("finds the period of repeating noise") {
  constexpr size_t kPeriod = 37;
  test::Random random(1);
  std::vector<uint8_t> bytes(1024);
  for (size_t at = 0; at < bytes.size(); ++at) {
    bytes[at] = at < kPeriod ? random.below(256) : bytes[at - kPeriod];
  }
  std::vector<uint32_t> costs(bytes.size() / 2);
  measureLags(bytes, costs);
  REQUIRE(costs[kPeriod] == 0);
  REQUIRE(costs[kPeriod - 1] > 0);
  REQUIRE(predictionBits({bytes, kByte}, kPeriod, bytes.size()) < 0.01);
  REQUIRE(predictionBits({bytes, kByte}, 1, bytes.size()) > 7);
  costs.push_back(0);
  REQUIRE_THROWS_AS(measureLags(bytes, costs), std::invalid_argument);
}

}  // namespace
}  // namespace coldframe
