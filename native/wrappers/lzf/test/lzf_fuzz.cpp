// Takes the input as a stream, as content, and as content with a recipe.
#include <algorithm>
#include <cstdlib>

#include "testing/throws.h"
#include "wrappers/lzf/lzf.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace coldframe;
  constexpr size_t kRoomBytes = 65536;
  const Bytes input(data, size);
  test::throws<MalformedFrame>([&] { lzf::recipeOf(input, lzf::decode(input, kRoomBytes)); });

  const ByteVector stored =
      lzf::rebuild(input, ByteVector{static_cast<uint8_t>(size % 2)}, SIZE_MAX);
  if (!std::ranges::equal(lzf::decode(stored, size), input)) std::abort();

  test::throws<MalformedFrame>([&] {
    ByteReader fields(input);
    const Bytes recipe = fields.sized();
    lzf::rebuild(fields.bytes(fields.remaining()), recipe, kRoomBytes);
  });
  return 0;
}
