// Takes the input as a strip and as the segments of a frame, which must be refused or rebuilt
// exactly, and as a recipe. The first bytes choose the image.
#include <cstdlib>

#include "testing/throws.h"
#include "wrappers/run_length/run_length.h"
#include "wrappers/run_length/segment.h"

namespace coldframe::run_length {
namespace {

void tryAsStrip(size_t rowBytes, Bytes input) {
  ByteVector content(expandedBytes(input));
  const ByteVector recipe = unwrapStrip(rowBytes, input, content, input);
  if (rebuildStrip(rowBytes, content, recipe, input.size()) !=
      ByteVector(input.begin(), input.end()))
    std::abort();
  test::throws<MalformedFrame>([&] { rebuildStrip(rowBytes, content, input, 4096); });
}

void tryAsFrame(const ImageLayout& layout, size_t spacing, Bytes input) {
  ByteVector frame(64);
  ByteWriter header(frame);
  const uint32_t count = layout.components * layout.sampleBytes;
  header.fixed(count);
  for (size_t index = 0; index < count; index++)
    header.fixed(static_cast<uint32_t>(frame.size() + index * spacing));
  appendBytes(frame, input);
  frame.shrink_to_fit();

  ByteVector content(layout.bytes());
  test::throws<MalformedFrame>([&] { rebuildFrame(layout, content, input, 4096); });
  test::throws<MalformedFrame>([&] { unwrapFrame(layout, input, content, {}); });
  ByteVector recipe;
  if (test::throws<MalformedFrame>([&] { recipe = unwrapFrame(layout, frame, content, {}); }))
    return;
  if (rebuildFrame(layout, content, recipe, frame.size()) != frame) std::abort();
}

}  // namespace
}  // namespace coldframe::run_length

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size < 3 || size > 512) return 0;
  const coldframe::Bytes input(data + 3, size - 3);
  coldframe::run_length::tryAsStrip(1 + 2 * data[0], input);
  coldframe::run_length::tryAsFrame(
      {1U + data[0], 1U + data[1] % 4, 1U + data[1] / 4 % 3, 1U << data[1] / 16 % 3}, data[2],
      input);
  return 0;
}
