#include "codecs/volume/codec.h"
#include "codecs/volume/test/samples.h"
#include "testing/each_isa.h"
#include "testing/random.h"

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
  test::onEachIsa([&](Isa) {
    REQUIRE(frameOf(sample) == frame);
    std::vector<uint8_t> restored(sample.block.size(), 0xa5);
    decode(frame, restored);
    REQUIRE(restored == sample.block);
  });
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

TEST_CASE("awkward sizes come back") {
  for (const VolumeSample& sample : test::awkwardVolumes()) roundTrip(sample);
}

TEST_CASE("divided planes come back, and cost little more than their lanes' states") {
  for (VolumeSample sample : test::dividedVolumes()) {
    const size_t divided = roundTrip(sample);
    const Layout layout =
        readFrame(kVersion, frameOf(sample), sample.block.size()).planes[0].plan.layout;
    REQUIRE(layout.streams() == sample.shape.streams);
    sample.shape.streams = 1;
    REQUIRE(divided < frameOf(sample).size() * 11 / 10 + size_t{128} * layout.streams());
  }
}

TEST_CASE("a slice refers to the one before it in another stream") {
  const auto sameSlices = [grain = noise(256)](uint32_t x, uint32_t y, uint32_t) {
    return grain(x, y, 0);
  };
  REQUIRE(bitsPerSample(scan({kInt16, 48, 100, 1, 4}, 10, sameSlices)) < 1.5);
  REQUIRE(bitsPerSample(scan({kInt16, 48, 200, 1, 8}, 4, sameSlices)) < 3);
}

TEST_CASE("the encoder divides any plane in a way that the format allows") {
  test::Random random(3);
  for (int trial = 0; trial < 3000; ++trial) {
    const auto upTo = [&](int32_t most) {
      return 1 +
             static_cast<int32_t>(random.below(std::max(most >> random.below(bitLength(most)), 1)));
    };
    const int32_t bytes = 1 << random.below(4);
    const int32_t components = random.below(3) == 0 ? upTo(20) : 1;
    const int32_t pixels = static_cast<int32_t>(kMaxBlockBytes) / bytes / components;
    const int32_t columns = upTo(pixels);
    const int32_t rows = upTo(pixels / columns);
    const int32_t samples = upTo(pixels / columns / rows) * rows * columns * components;
    const Layout layout =
        chooseLayout({samples, columns, rows, components, size_t{1} * samples * bytes});
    REQUIRE((layout.phases <= kMaxPhases && layout.isWellDivided() && layout.keepsLanesBusy()));
  }
}

TEST_CASE("one sample and random bytes of every type come back") {
  test::Random random(1);
  for (const SampleType type : test::volumeSampleTypes()) {
    for (const uint32_t side : {1, 21}) {
      VolumeSample sample = scan({type, side, side, 1}, side / 8 + 1, noise(1));
      for (uint8_t& byte : sample.block) byte = random.below(4) == 0 ? 0xff : random.next();
      roundTrip(sample);
    }
  }
}

TEST_CASE("a single column and a single row are folded") {
  REQUIRE(bitsPerSample(scan({kInt16, 1, 20001, 1}, 1, noise(16))) < 4.7);
  REQUIRE(bitsPerSample(scan({kInt16, 20001, 1, 1}, 1, noise(16))) < 4.7);
}

TEST_CASE("the widest swings come back") {
  for (const SampleType type : {kInt16, kUint16, kUint32}) {
    roundTrip(scan({type, 70, 30, 1}, 2, [](uint32_t x, uint32_t y, uint32_t z) {
      constexpr double kExtremes[] = {0, -1, 32767, 32768, INT32_MIN, INT32_MAX};
      return kExtremes[(x * x / 7 + y * x + z) % 6];
    }));
  }
}

TEST_CASE("a frame does not depend on the ones before it") {
  const VolumeSample sample = scan({kInt16, 101, 20, 1}, 3, body(300));
  const Frame first = frameOf(sample);
  roundTrip(scan({kUint32, 200, 40, 1}, 2, noise(1 << 30)));
  REQUIRE(frameOf(sample) == first);
}

TEST_CASE("a repeated slice or component costs little") {
  const test::Scene grain = noise(256);
  const auto sameSlices = [&](uint32_t x, uint32_t y, uint32_t) { return grain(x, y, 0); };
  REQUIRE(bitsPerSample(scan({kInt16, 48, 200, 1}, 4, sameSlices)) < 3);
  const auto grey = [&](uint32_t x, uint32_t y, uint32_t z) { return grain(x / 3, y, z); };
  REQUIRE(bitsPerSample(scan({kUint8, 48, 200, 3}, 1, grey)) < 3.7);
}

TEST_CASE("padding costs no more for being far from the data") {
  const auto paddedWith = [](double padding) {
    return bitsPerSample(scan({kInt16, 128, 100, 1}, 2, [=](uint32_t x, uint32_t y, uint32_t z) {
      return (x + y) % 40 < 10 ? padding : noise(16)(x, y, z);
    }));
  };
  REQUIRE(paddedWith(-2000) < 1.02 * paddedWith(-2));
}

TEST_CASE("the type that holds the values hardly matters") {
  const auto bitsAs = [](SampleType type, double step) {
    return bitsPerSample(scan({type, 100, 80, 1}, 2, [=](uint32_t x, uint32_t y, uint32_t z) {
      return step * std::round(body(200)(x, y, z) + 400);
    }));
  };
  const double plain = bitsAs(kInt16, 1);
  REQUIRE(bitsAs({SampleEncoding::Unsigned, 16, true}, 1) < 1.02 * plain);
  REQUIRE(bitsAs(kUint16, 64) < 1.02 * plain);
  REQUIRE(bitsAs(kFloat32, 0.25) < 1.02 * plain);
}

TEST_CASE("a shape that does not fit is refused") {
  const std::vector<uint8_t> block(24);
  for (const Shape& shape : {Shape{kInt16, 5, 1, 1}, Shape{kInt16, 0, 1, 1}, Shape{kInt16, 1, 0, 1},
                             Shape{kInt16, 1, 1, 0}, Shape{kInt16, 1, 1, 5}}) {
    REQUIRE_THROWS_AS(encode(shape, block), std::invalid_argument);
  }
  REQUIRE_THROWS_AS(encode({kUint8, 1, 1, 1}, {}), std::invalid_argument);
  REQUIRE_THROWS_AS(encode({kUint8, 1, 1, 1}, Frame(kMaxBlockBytes + 1)), std::invalid_argument);
}

TEST_CASE("a frame that is cut or lengthened is refused") {
  const VolumeSample sample = scan({kFloat32, 9, 6, 1}, 2, body(1e6));
  Frame frame = frameOf(sample);
  for (auto end = frame.begin(); end != frame.end(); ++end) {
    REQUIRE(isRefused(Frame(frame.begin(), end), sample.block.size()));
  }
  REQUIRE(isRefused(frame, 0));
  frame.push_back(0);
  REQUIRE(isRefused(frame, sample.block.size()));
}

/// The frame's digest catches what decodes to other bytes. Here the sanitizers watch the decoder.
TEST_CASE("damage is mostly refused and never leaves the buffers") {
  test::Random random(2);
  test::onEachIsa([&](Isa) {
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
      REQUIRE(refused > kTrials / 2);
    }
  });
}

bool isPlanRefused(const Layout& layout, int32_t extraTurns = 0, int32_t lag = kMinLag) {
  Plan plan{layout, {}, {Segment{}}};
  plan.segments[0].endTurn = layout.turns() + extraTurns;
  plan.segments[0].lag = lag;
  Frame bytes(Plan::kMaxBytes);
  ByteWriter output(bytes);
  plan.write(output);
  ByteReader input(bytes);
  return test::throws<MalformedFrame>([&] { Plan::read(kVersion, layout.samples, input); });
}

TEST_CASE("a plan cannot reach outside its plane") {
  const Layout layout = Layout::undivided(100000, 100);
  REQUIRE(!isPlanRefused(layout));
  REQUIRE(isPlanRefused(layout, 1));
  REQUIRE(isPlanRefused(layout, 0, kMinLag + 1));
  REQUIRE(isPlanRefused(Layout::undivided(100000, 1)));
  REQUIRE(isPlanRefused(Layout::undivided(100000, 100000)));
}

TEST_CASE("a plan cannot have streams that are empty, too many, or wait for each other") {
  constexpr int32_t kSamples = 400 * 4000;
  REQUIRE(!isPlanRefused({kSamples, 400, 200, 64, 32}));
  REQUIRE(isPlanRefused({kSamples, 400, 200, 63, 32}));
  REQUIRE(isPlanRefused({kSamples, 400, 200, 31, 2}));
  REQUIRE(isPlanRefused({kSamples, 400, 400, 100, 33}));
  REQUIRE(isPlanRefused({kSamples, 400, 199, 64, 32}));
  REQUIRE(isPlanRefused({kSamples, 400, 400, 2000, 3}));
  REQUIRE(isPlanRefused({kSamples + 1, 400, 200, 64, 2}));
}

}  // namespace
}  // namespace coldframe::volume
