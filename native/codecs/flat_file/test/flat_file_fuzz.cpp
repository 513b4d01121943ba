// Takes the input as a file, which must come back exactly, and as the inputs of a step.
#include <algorithm>
#include <cstdlib>

#include "codecs/flat_file/flat_file.h"
#include "testing/throws.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace coldframe;
  const Bytes source(data, size);
  const uint32_t cuts[] = {static_cast<uint32_t>(size / 2), static_cast<uint32_t>(size)};
  const flat_file::Parts parts = flat_file::split(source, cuts);
  ByteVector restored(size);
  flat_file::join(parts.layout, parts.text, parts.residues, restored);
  if (!std::ranges::equal(restored, source)) std::abort();

  test::throws<MalformedFrame>([&] {
    ByteReader input(source);
    restored.resize(input.byte());
    const Bytes layout = input.sized();
    const Bytes text = input.sized();
    flat_file::join(layout, text, input.bytes(input.remaining()), restored);
  });
  return 0;
}
