#include <array>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <vector>

#include "core/values/guessing.h"
#include "core/values/viewing.h"
#include "test/harness.h"

namespace coldframe {
namespace {

constexpr SampleType kByte{SampleEncoding::Unsigned, 8, false};
constexpr SampleType kPacked{SampleEncoding::Packed212, 12, false};
constexpr Scale kAsStored{1, 0};
constexpr float kEmpty = std::numeric_limits<float>::quiet_NaN();

TEST(readsSignsByteOrdersAndPackedPairs) {
  const std::array<uint8_t, 5> bytes{0xff, 0x8f, 0x01, 0x02, 0x01};
  CHECK(SampleValues(bytes, {SampleEncoding::Signed, 24, true})[0] == -28927);
  CHECK(SampleValues(bytes, {SampleEncoding::Unsigned, 16, false})[1] == 0x0201);
  const SampleValues packed(bytes, kPacked);
  CHECK(packed.size() == 3);
  CHECK(packed[0] == -1 && packed[1] == -2047 && packed[2] == 0x102);
}

TEST(foldsRunsIntoColumnsAndStaysInsideThem) {
  const std::array<uint8_t, 8> bytes{1, 7, 99, 3, 5, 99, 2, 99};
  std::array least{kEmpty, kEmpty};
  std::array greatest = least;
  foldTrace({bytes, kByte}, {0, 5, 2, 3}, {2, 1}, {0, 0.5}, least, greatest);
  CHECK(least == std::array{3.0F, 5.0F});
  CHECK(greatest == std::array{15.0F, 11.0F});
}

TEST(refusesAWalkThatLeavesTheSamples) {
  const std::array<uint8_t, 8> bytes{};
  std::array<float, 4> out{};
  for (const SampleWalk walk :
       {SampleWalk{8, 1, 1, 1}, {0, 6, 2, 4}, {0, 2, 0, 1}, {0, 10, 9, 1}}) {
    CHECK_THROWS(std::invalid_argument,
                 drawSamples({bytes, kByte}, walk, kAsStored, {8, 0}, {0, 1}, out));
  }
  CHECK_THROWS(std::invalid_argument,
               drawSamples({bytes, kByte}, {0, 1, 1, 1}, kAsStored, {8, 1}, {0, 1}, out));
}

TEST(differsByBitsWhereValuesAreEqual) {
  const std::array<uint8_t, 8> zeros{};
  const std::array<uint8_t, 8> withMinusZero{0, 0, 0, 0, 0, 0, 0, 0x80};
  constexpr SampleType kFloat{SampleEncoding::Float, 32, false};
  std::array<double, 2> differences{};
  CHECK(subtractSamples({zeros, kFloat}, {withMinusZero, kFloat}, differences) == 1);
  CHECK(differences[0] == 0 && std::isinf(differences[1]));
}

TEST(findsThePeriodOfRepeatingNoise) {
  constexpr size_t kPeriod = 37;
  test::Random random(1);
  std::vector<uint8_t> bytes(1024);
  for (size_t at = 0; at < bytes.size(); ++at) {
    bytes[at] = at < kPeriod ? random.below(256) : bytes[at - kPeriod];
  }
  std::vector<uint32_t> costs(bytes.size() / 2);
  measureLags(bytes, costs);
  CHECK(costs[kPeriod] == 0 && costs[kPeriod - 1] > 0);
  CHECK(predictionBits({bytes, kByte}, kPeriod) < 0.01);
  CHECK(predictionBits({bytes, kByte}, 1) > 7);
  costs.push_back(0);
  CHECK_THROWS(std::invalid_argument, measureLags(bytes, costs));
}

}  // namespace
}  // namespace coldframe
