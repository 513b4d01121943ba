// Takes the input as samples, which must come back exactly, and as the streams of a step.
#include <cstdlib>

#include "codecs/numbers/numbers.h"
#include "common/append.h"
#include "testing/throws.h"

namespace coldframe::numbers {
namespace {

void tryAsSamples(SampleType type, Groups groups, Bytes bytes) {
  const size_t count = bytes.size() / type.bytes();
  if (count < groups.run * groups.count) return;
  const Bytes samples = bytes.first(count * type.bytes());
  ByteVector integers(count * integerBytesOf(type));
  const auto side = split(type, groups, samples, integers);
  if (!side) return;
  ByteVector restored(samples.size());
  join(type, groups, integers, side->maps, side->remainders, restored);
  if (!std::ranges::equal(restored, samples)) std::abort();
}

/// Random bytes never lie on a grid, so they are also taken for a gain, an offset and counts.
void tryAsCounts(Groups groups, ByteReader input) {
  const auto gain = input.fixed<double>();
  const auto offset = input.fixed<double>();
  ByteVector doubles;
  while (input.remaining() > 0) appendFixed(doubles, input.fixed<int8_t>() * gain + offset);
  tryAsSamples({SampleEncoding::Float, 64, false}, groups, doubles);
}

void tryInput(ByteReader input) {
  constexpr uint8_t kTypes[] = {0x08, 0x58, 0x22, 0x62, 0x24, 0x28, 0x68};
  const SampleType type = SampleType::ofAnyWidth(kTypes[input.byte() % sizeof kTypes]);
  const Groups groups{1U + input.byte() % 4, 1U + input.byte() % 4};
  tryAsSamples(type, groups, ByteReader(input).bytes(input.remaining()));
  tryAsCounts(groups, input);
  const Bytes integers = input.sized();
  const Bytes maps = input.sized();
  ByteVector samples(integers.size() / integerBytesOf(type) * type.bytes());
  join(type, groups, integers, maps, input.bytes(input.remaining()), samples);
}

}  // namespace
}  // namespace coldframe::numbers

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace coldframe;
  test::throws<MalformedFrame>([&] { numbers::tryInput(ByteReader({data, size})); });
  return 0;
}
