// The input's first bytes pick a shape, and the rest is coded as a volume that must come back. The
// decoder then gets that frame with part of the input written over it.
#include <algorithm>
#include <cstdlib>
#include <vector>

#include "codecs/volume/codec.h"

namespace coldframe::volume {
namespace {

std::vector<uint8_t> checkedFrame(const Shape& shape, Bytes block) {
  const Bytes body = encode(shape, block).body;
  std::vector<uint8_t> restored(block.size());
  try {
    decode(body, restored);
  } catch (const MalformedFrame&) {
    std::abort();
  }
  if (!std::ranges::equal(restored, block)) std::abort();
  return {body.begin(), body.end()};
}

void run(ByteReader input) {
  const Shape shape{SampleType::ofCode(input.byte()), 1U + input.byte(), 1U + input.byte() % 40,
                    1U + input.byte() % 3, input.byte() % 5};
  const auto overwriteAt = input.fixed<uint16_t>();
  const Bytes overwrite = input.sized();
  const size_t rowBytes = shape.type.bytes() * shape.columns * shape.components;
  const Bytes block = input.bytes(input.remaining() / rowBytes * rowBytes);
  if (block.empty() || shape.type.encoding == SampleEncoding::Packed212) return;

  std::vector<uint8_t> frame = checkedFrame(shape, block);
  const size_t start = overwriteAt % frame.size();
  frame.resize(std::max(frame.size(), start + overwrite.size()));
  std::ranges::copy(overwrite, frame.data() + start);
  std::vector<uint8_t> output(block.size());
  decode(frame, output, overwriteAt % 8 == 0 ? 1 : kVersion);
}

}  // namespace
}  // namespace coldframe::volume

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    coldframe::volume::run(coldframe::ByteReader({data, size}));
  } catch (const coldframe::MalformedFrame&) {
    // This is the right answer to a malformed frame.
  }
  return 0;
}
