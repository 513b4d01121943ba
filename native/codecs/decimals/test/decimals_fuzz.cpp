// Takes the input as a text, which must come back exactly, and as the inputs of a step.
#include <algorithm>
#include <cstdlib>

#include "codecs/decimals/decimals.h"
#include "testing/throws.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace coldframe;
  const Bytes source(data, size);
  const auto [skeleton, integers] = decimals::split(source, size % 3, size % 5 == 0 ? ',' : '.');
  ByteVector restored(size);
  decimals::join(skeleton, bytesOf(integers.data(), integers.data() + integers.size()), restored);
  if (!std::ranges::equal(restored, source)) std::abort();

  test::throws<MalformedFrame>([&] {
    ByteReader input(source);
    restored.resize(input.byte());
    const Bytes marks = input.sized();
    decimals::join(marks, input.bytes(input.remaining()), restored);
  });
  return 0;
}
