// The input's first bytes pick a sample type and some lengths. The rest is taken as samples, which
// are turned into a plane and back, measured and drawn, and as a plane's side stream.
#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "samples/layout_guess.h"
#include "samples/planes.h"
#include "samples/viewing.h"
#include "testing/fuzzing.h"
#include "testing/throws.h"

namespace coldframe {
namespace {

using test::expect;

constexpr size_t kSettingBytes = 9;

void mapToPlane(SampleType type, Bytes bytes) {
  std::vector<int32_t> plane(bytes.size() / type.bytes());
  if (plane.empty()) return;
  SideWriter written;
  samplesToPlane(type, bytes.data(), plane, written);
  ByteVector restored(plane.size() * type.bytes());
  SideReader side(written.bytes());
  planeToSamples(type, plane, side, restored.data());
  expect(side.isAtEnd() && std::ranges::equal(restored, bytes.first(restored.size())));

  std::ranges::copy(bytes.last(plane.size()), plane.begin());
  SideReader lying(bytes);
  test::throws<MalformedFrame>([&] { planeToSamples(type, plane, lying, restored.data()); });
}

void measure(const SampleValues& samples, size_t lag, size_t step) {
  if (lag < samples.size()) expect(predictionBits(samples, lag, step) >= 0);
  std::vector<uint32_t> costs(lag);
  if (test::throws<std::invalid_argument>([&] { measureLags(samples.bytes(), costs); })) return;
  expect(cheapestLag(costs, step) <= lag && shortestDip(costs, step) <= lag);
}

void draw(const SampleValues& samples, ByteReader settings) {
  const SampleWalk walk{settings.byte(), settings.byte(), settings.byte(), settings.byte()};
  const OutputMapping mapping{-2, settings.byte() / 16.0};
  std::vector<float> least(64, NAN);
  std::vector<float> greatest = least;
  test::throws<std::invalid_argument>([&] {
    foldTrace(samples, walk, {-3, 1}, mapping, least, greatest);
    for (size_t at = 0; at < least.size(); at++) expect(!(least[at] > greatest[at]));
  });
}

/// A viewer must mark exactly the samples whose bits differ.
void subtractHalves(SampleType type, Bytes bytes) {
  const SampleValues a(bytes.first(bytes.size() / 2), type);
  const SampleValues b(bytes.last(bytes.size() / 2), type);
  // Packed samples come in pairs.
  std::vector<double> differences(a.size() / 2 * 2);
  size_t count = subtractSamples(a, b, differences);
  for (size_t at = 0; at < differences.size(); at++) {
    expect((differences[at] != 0) == (a.word(at) != b.word(at)));
    count -= differences[at] != 0 ? 1 : 0;
  }
  expect(count == 0);
}

void run(ByteReader input) {
  test::chooseIsa(input);
  const uint8_t code = input.byte();
  SampleType type{};
  if (test::throws<MalformedFrame>([&] { type = SampleType::ofAnyWidth(code); })) return;
  const size_t lag = 1U + input.byte();
  const size_t step = 1U + input.byte();
  const ByteReader drawing(input.bytes(5));
  const Bytes bytes = input.bytes(input.remaining());

  const bool isCoded = !test::throws<MalformedFrame>([&] { SampleType::ofCode(code); });
  if (isCoded && type.encoding != SampleEncoding::Packed212) mapToPlane(type, bytes);
  measure({bytes, type}, lag, step);
  draw({bytes, type}, drawing);
  subtractHalves(type, bytes);
}

}  // namespace
}  // namespace coldframe

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size >= coldframe::kSettingBytes) coldframe::run(coldframe::ByteReader({data, size}));
  return 0;
}
