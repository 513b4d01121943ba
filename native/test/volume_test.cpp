#include "core/volume/volume.h"

#include "core/isa.h"
#include "test/harness.h"
#include "test/volume_samples.h"

namespace coldframe::volume {
namespace {

using test::body;
using test::noise;
using test::scan;
using test::VolumeSample;
using Frame = std::vector<uint8_t>;

constexpr SampleType kUint8{SampleEncoding::Unsigned, 8, false};
constexpr SampleType kInt16{SampleEncoding::Signed, 16, false};
constexpr SampleType kUint16{SampleEncoding::Unsigned, 16, false};
constexpr SampleType kUint32{SampleEncoding::Unsigned, 32, false};
constexpr SampleType kFloat32{SampleEncoding::Float, 32, false};

Frame frameOf(const VolumeSample& sample) {
  const Bytes bytes = encode(sample.shape, sample.block).body;
  return {bytes.begin(), bytes.end()};
}

/// Each instruction set must write the same frame, and restore the block from it.
size_t roundTrip(const VolumeSample& sample) {
  const Frame frame = frameOf(sample);
  for (const Isa isa : supportedIsas()) {
    useIsa(isa);
    CHECK(frameOf(sample) == frame);
    std::vector<uint8_t> restored(sample.block.size(), 0xa5);
    decode(frame, restored);
    CHECK(restored == sample.block);
  }
  return frame.size();
}

double bitsPerSample(const VolumeSample& sample) {
  return static_cast<double>(roundTrip(sample) * sample.shape.type.bits) /
         static_cast<double>(sample.block.size());
}

bool isRefused(Bytes frame, size_t size) {
  std::vector<uint8_t> output(size);
  return test::throws<MalformedFrame>([&] { decode(frame, output); });
}

TEST(awkwardSizesComeBack) {
  for (const VolumeSample& sample : test::awkwardVolumes()) roundTrip(sample);
}

TEST(oneSampleAndRandomBytesOfEveryTypeComeBack) {
  test::Random random(1);
  for (const SampleType type : test::volumeSampleTypes()) {
    for (const uint32_t side : {1, 21}) {
      VolumeSample sample = scan({type, side, side, 1}, side / 8 + 1, noise(1));
      for (uint8_t& byte : sample.block) byte = random.below(4) == 0 ? 0xff : random.next();
      roundTrip(sample);
    }
  }
}

TEST(aSingleColumnAndASingleRowAreFolded) {
  CHECK(bitsPerSample(scan({kInt16, 1, 20001, 1}, 1, noise(16))) < 4.7);
  CHECK(bitsPerSample(scan({kInt16, 20001, 1, 1}, 1, noise(16))) < 4.7);
}

TEST(theWidestSwingsComeBack) {
  for (const SampleType type : {kInt16, kUint16, kUint32}) {
    roundTrip(scan({type, 70, 30, 1}, 2, [](uint32_t x, uint32_t y, uint32_t z) {
      constexpr double kExtremes[] = {0, -1, 32767, 32768, INT32_MIN, INT32_MAX};
      return kExtremes[(x * x / 7 + y * x + z) % 6];
    }));
  }
}

TEST(aFrameDoesNotDependOnTheOnesBeforeIt) {
  const VolumeSample sample = scan({kInt16, 101, 20, 1}, 3, body(300));
  const Frame first = frameOf(sample);
  roundTrip(scan({kUint32, 200, 40, 1}, 2, noise(1 << 30)));
  CHECK(frameOf(sample) == first);
}

TEST(aRepeatedSliceOrComponentCostsLittle) {
  const test::Scene grain = noise(256);
  const auto sameSlices = [&](uint32_t x, uint32_t y, uint32_t) { return grain(x, y, 0); };
  CHECK(bitsPerSample(scan({kInt16, 48, 200, 1}, 4, sameSlices)) < 3);
  const auto grey = [&](uint32_t x, uint32_t y, uint32_t z) { return grain(x / 3, y, z); };
  CHECK(bitsPerSample(scan({kUint8, 48, 200, 3}, 1, grey)) < 3.7);
}

TEST(paddingCostsNoMoreForBeingFarFromTheData) {
  const auto paddedWith = [](double padding) {
    return bitsPerSample(scan({kInt16, 128, 100, 1}, 2, [=](uint32_t x, uint32_t y, uint32_t z) {
      return (x + y) % 40 < 10 ? padding : noise(16)(x, y, z);
    }));
  };
  CHECK(paddedWith(-2000) < 1.02 * paddedWith(-2));
}

TEST(theTypeThatHoldsTheValuesHardlyMatters) {
  const auto bitsAs = [](SampleType type, double step) {
    return bitsPerSample(scan({type, 100, 80, 1}, 2, [=](uint32_t x, uint32_t y, uint32_t z) {
      return step * std::round(body(200)(x, y, z) + 400);
    }));
  };
  const double plain = bitsAs(kInt16, 1);
  CHECK(bitsAs({SampleEncoding::Unsigned, 16, true}, 1) < 1.02 * plain);
  CHECK(bitsAs(kUint16, 64) < 1.02 * plain);
  CHECK(bitsAs(kFloat32, 0.25) < 1.02 * plain);
}

TEST(aShapeThatDoesNotFitIsRefused) {
  const std::vector<uint8_t> block(24);
  for (const Shape& shape : {Shape{kInt16, 5, 1, 1}, Shape{kInt16, 0, 1, 1}, Shape{kInt16, 1, 0, 1},
                             Shape{kInt16, 1, 1, 0}, Shape{kInt16, 1, 1, 5}}) {
    CHECK_THROWS(std::invalid_argument, encode(shape, block));
  }
  CHECK_THROWS(std::invalid_argument, encode({kUint8, 1, 1, 1}, {}));
  CHECK_THROWS(std::invalid_argument, encode({kUint8, 1, 1, 1}, Frame(kMaxBlockBytes + 1)));
}

TEST(aFrameThatIsCutOrLengthenedIsRefused) {
  const VolumeSample sample = scan({kFloat32, 9, 6, 1}, 2, body(1e6));
  Frame frame = frameOf(sample);
  for (auto end = frame.begin(); end != frame.end(); ++end) {
    CHECK(isRefused(Frame(frame.begin(), end), sample.block.size()));
  }
  CHECK(isRefused(frame, 0));
  frame.push_back(0);
  CHECK(isRefused(frame, sample.block.size()));
}

/// The frame's digest catches what decodes to other bytes. Here the sanitizers watch the decoder.
TEST(damageIsMostlyRefusedAndNeverLeavesTheBuffers) {
  test::Random random(2);
  for (const Isa isa : supportedIsas()) {
    useIsa(isa);
    for (const SampleType type : {kInt16, kFloat32}) {
      const VolumeSample sample = scan({type, 20, 12, 1}, 3, body(1000));
      const Frame frame = frameOf(sample);
      constexpr int kTrials = 100;
      int refused = 0;
      for (int trial = 0; trial < kTrials; ++trial) {
        Frame damaged = frame;
        damaged[random.below(damaged.size())] ^= 1 + random.below(255);
        refused += isRefused(damaged, sample.block.size());
      }
      CHECK(refused > kTrials / 2);
    }
  }
}

TEST(aPlanCannotReachOutsideItsPlane) {
  const auto isPlanRefused = [](int32_t columns, int32_t extraTurns, int32_t lag) {
    constexpr int32_t kSamples = 100000;
    Plan plan{Geometry::of(kSamples, columns), {}, {Segment{}}};
    plan.segments[0].endTurn = plan.geometry.turns + extraTurns;
    plan.segments[0].lag = lag;
    Frame bytes(Plan::kMaxBytes);
    ByteWriter output(bytes);
    plan.write(output);
    ByteReader input(bytes);
    return test::throws<MalformedFrame>([&] { Plan::read(kSamples, input); });
  };
  CHECK(!isPlanRefused(100, 0, kMinLag));
  CHECK(isPlanRefused(100, 1, kMinLag));
  CHECK(isPlanRefused(100, 0, kMinLag + 1));
  CHECK(isPlanRefused(1, 0, kMinLag));
  CHECK(isPlanRefused(100000, 0, kMinLag));
}

}  // namespace
}  // namespace coldframe::volume
