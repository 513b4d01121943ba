// Takes the input as a block, which must come back exactly. Its frame, with one byte changed, must
// then decode or be refused.
#include <cstdlib>

#include "codecs/reads/codec.h"
#include "testing/throws.h"

namespace coldframe::reads {
namespace {

struct Choices {
  uint8_t syntax;
  uint8_t change;
  uint16_t place;
};

void tryBlock(Choices choices, Bytes block) {
  Encoded encoded = encode(block, static_cast<Syntax>(choices.syntax % 3));
  ByteVector output(block.size());
  decode(encoded.body, encoded.rest, output);
  if (!std::ranges::equal(output, block)) std::abort();
  encoded.body[choices.place % encoded.body.size()] ^= choices.change;
  test::throws<MalformedFrame>([&] { decode(encoded.body, encoded.rest, output); });
}

}  // namespace
}  // namespace coldframe::reads

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using coldframe::reads::Choices;
  if (size < sizeof(Choices)) return 0;
  coldframe::ByteReader input({data, size});
  const auto choices = input.fixed<Choices>();
  coldframe::reads::tryBlock(choices, input.bytes(input.remaining()));
  return 0;
}
