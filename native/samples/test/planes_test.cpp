#include "samples/planes.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <vector>

#include "testing/each_isa.h"
#include "testing/random.h"

namespace coldframe {
namespace {

constexpr SampleType kInt32{SampleEncoding::Signed, 32, false};
constexpr SampleType kSingle{SampleEncoding::Float, 32, false};
constexpr SampleType kDouble{SampleEncoding::Float, 64, false};
constexpr size_t kCount = 6000;

struct Mapped {
  std::vector<int32_t> plane;
  std::vector<uint8_t> side;
};

/// Each instruction set must make the same plane and side stream, and restore the samples from
/// them.
Mapped roundTrip(SampleType type, const std::vector<uint8_t>& samples) {
  Mapped mapped;
  test::onEachIsa([&](Isa isa) {
    std::vector<int32_t> plane(samples.size() / type.bytes());
    SideWriter writer;
    samplesToPlane(type, samples.data(), plane, writer);
    if (isa == Isa::Portable) mapped = {plane, {writer.bytes().begin(), writer.bytes().end()}};
    REQUIRE(plane == mapped.plane);
    REQUIRE(std::ranges::equal(writer.bytes(), mapped.side));

    SideReader reader(mapped.side);
    std::vector<uint8_t> restored(samples.size());
    planeToSamples(type, plane, reader, restored.data());
    REQUIRE(restored == samples);
    REQUIRE(reader.isAtEnd());
  });
  return mapped;
}

std::vector<int32_t> countsOfWalk(uint32_t stride) {
  test::Random random(stride);
  std::vector<int32_t> counts(kCount);
  int32_t level = 0;
  for (int32_t& count : counts) {
    count = level += static_cast<int32_t>(random.below(2 * stride + 1) - stride) - level / 16;
  }
  return counts;
}

template <class Value>
std::vector<uint8_t> samplesOf(const std::vector<int32_t>& counts,
                               const std::function<double(int32_t)>& valueOf) {
  std::vector<uint8_t> bytes(counts.size() * sizeof(Value));
  for (size_t i = 0; i < counts.size(); ++i) {
    const auto value = static_cast<Value>(valueOf(counts[i]));
    std::memcpy(&bytes[i * sizeof value], &value, sizeof value);
  }
  return bytes;
}

/// Returns the share of neighbours that are as far apart in the plane as in the counts.
double shareOfStepsKept(const Mapped& mapped, const std::vector<int32_t>& counts) {
  double kept = 0;
  for (size_t i = 1; i < counts.size(); ++i) {
    kept += int64_t{mapped.plane[i]} - mapped.plane[i - 1] == counts[i] - counts[i - 1];
  }
  return kept / static_cast<double>(counts.size() - 1);
}

TEST_CASE("every type restores any bytes") {
  test::Random random(1);
  for (uint32_t code = 0; code < 128; ++code) {
    if (test::throws<MalformedFrame>([&] { SampleType::ofCode(code); })) continue;
    const SampleType type = SampleType::ofCode(code);
    REQUIRE(type.code() == code);
    if (type.encoding == SampleEncoding::Packed212) continue;
    for (const size_t count : {0, 1, 2, 17, 700}) {
      for (const uint8_t mask : {0x00, 0x80, 0x81, 0xf8, 0xff}) {
        std::vector<uint8_t> samples(count * type.bytes());
        for (uint8_t& byte : samples) byte = random.below(4) == 0 ? mask : random.next() & mask;
        roundTrip(type, samples);
      }
    }
  }
}

TEST_CASE("sign and byte order are read") {
  const std::vector<uint8_t> bytes{0xff, 0xff, 0xfe, 0xff, 0xff, 0xff};
  REQUIRE(roundTrip({SampleEncoding::Signed, 24, true}, bytes).plane == std::vector{-2, -1});
  REQUIRE(roundTrip({SampleEncoding::Unsigned, 8, false}, {254, 255}).plane ==
          std::vector{254, 255});
}

TEST_CASE("rescaled counts become counts again") {
  const auto counts = countsOfWalk(20);
  for (const double gain : {1.0, 1.6, 256.0, 2097.15}) {
    const auto samples = samplesOf<int32_t>(counts, [=](int n) { return std::floor(n * gain); });
    REQUIRE(shareOfStepsKept(roundTrip(kInt32, samples), counts) > 0.97);
  }
}

TEST_CASE("floats on a grid become counts again") {
  const auto counts = countsOfWalk(900);
  struct Case {
    std::function<double(int32_t)> valueOf;
    size_t maxSideBytes;
  };
  for (const auto& [valueOf, maxSideBytes] : std::vector<Case>{
           {[](int n) { return n; }, 16},
           {[](int n) { return n * 0.1; }, 16},
           {[](int n) { return n * double{0.0488281F}; }, kCount / 4},
           {[](int n) { return n * 1e-8 * 1e6; }, kCount / 4},
           {[](int n) { return 1234.567 + n * 0.0317; }, kCount / 2},
       }) {
    for (const Mapped& mapped : {roundTrip(kSingle, samplesOf<float>(counts, valueOf)),
                                 roundTrip(kDouble, samplesOf<double>(counts, valueOf))}) {
      REQUIRE(shareOfStepsKept(mapped, counts) == 1);
      REQUIRE(mapped.side.size() <= maxSideBytes);
    }
  }
}

TEST_CASE("a few uneven floats become ranks") {
  const auto counts = countsOfWalk(5);
  const auto samples = samplesOf<float>(counts, [](int n) { return std::exp(n * 0.1); });
  REQUIRE(shareOfStepsKept(roundTrip(kSingle, samples), counts) > 0.97);
}

TEST_CASE("widened singles cost no more than singles") {
  const auto counts = countsOfWalk(100000);
  const auto single = [](int n) { return n % 97 == 0 ? NAN : std::sin(static_cast<float>(n)); };
  REQUIRE(roundTrip(kDouble, samplesOf<double>(counts, single)).side.size() <=
          roundTrip(kSingle, samplesOf<float>(counts, single)).side.size() + 1);
}

TEST_CASE("special floats come back among ordinary ones") {
  const std::vector<uint32_t> specials{0x80000000, 0x7f800000, 0xff800000, 0x7fc00000, 0x7f800001,
                                       0xffc12345, 0x00000001, 0x807fffff, 0x7f7fffff};
  const auto counts = countsOfWalk(900);
  for (auto samples : {samplesOf<float>(counts, [](int n) { return n * 0.5; }),
                       samplesOf<float>(counts, [](int n) { return std::sin(n); })}) {
    std::memcpy(&samples[4000], specials.data(), specials.size() * sizeof(uint32_t));
    roundTrip(kSingle, samples);
  }
}

TEST_CASE("corrections come back however far apart they lie") {
  const auto counts = countsOfWalk(900);
  auto samples = samplesOf<float>(counts, [](int n) { return n + 100000; });
  // A dense run makes the usual gap short, so that the long gap after it has a long code.
  for (size_t at = 0; at < 600; at += 2) samples[at * sizeof(float)] ^= 1;
  samples[(kCount - 1) * sizeof(float)] ^= 1;
  REQUIRE(shareOfStepsKept(roundTrip(kSingle, samples), counts) == 1);
}

TEST_CASE("a damaged side stream is refused or decoded safely") {
  const auto counts = countsOfWalk(9);
  test::Random random(2);
  int refused = 0;
  for (const auto& samples : {samplesOf<float>(counts, [](int n) { return n * 0.1F * 3; }),
                              samplesOf<float>(counts, [](int n) { return std::exp(n); })}) {
    const Mapped mapped = roundTrip(kSingle, samples);
    for (int trial = 0; trial < 200; ++trial) {
      auto [plane, side] = mapped;
      side[random.below(std::min<size_t>(side.size(), 1 + trial))] ^= 1 << random.below(8);
      SideReader reader(side);
      std::vector<uint8_t> restored(plane.size() * kDouble.bytes());
      const SampleType type = trial % 2 == 0 ? kSingle : kDouble;
      const std::span values(plane);
      refused += test::throws<MalformedFrame>(
          [&] { planeToSamples(type, values, reader, restored.data()); });
    }
  }
  REQUIRE(refused > 0);
}

}  // namespace
}  // namespace coldframe
