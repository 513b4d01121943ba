// Takes the input as a stream, which must be refused or rebuilt exactly, and as a recipe. The first
// bytes choose the image. Most inputs get a sound header, so that the fuzzer reaches the scans.
#include <algorithm>
#include <cstdlib>

#include "testing/throws.h"
#include "wrappers/jpeg/jpeg.h"

namespace coldframe::jpeg {
namespace {

void appendSegment(ByteVector& stream, uint8_t marker, const ByteVector& body) {
  appendBytes(stream, ByteVector{0xff, marker, 0, static_cast<uint8_t>(body.size() + 2)});
  appendBytes(stream, body);
}

ByteVector headerOf(Process process, const ImageLayout& layout, Bytes choices) {
  const auto byte = [](uint32_t value) { return static_cast<uint8_t>(value); };
  const bool isLs = process == Process::kLs;
  ByteVector frame{byte(2 + choices[0] % 15), 0, byte(layout.rows), 0, byte(layout.columns),
                   byte(layout.components)};
  ByteVector scan{byte(layout.components)};
  for (uint8_t id = 0; id < layout.components; id++) {
    appendBytes(frame, ByteVector{id, 0x11, 0});
    appendBytes(scan, ByteVector{id, 0});
  }
  appendBytes(scan, ByteVector{byte(isLs ? 0 : choices[1] % 8), byte(1 + choices[1] / 8 % 2),
                               byte(choices[1] / 128)});
  ByteVector table{0, 0, 0, 0, 15, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
  for (uint8_t category = 0; category <= 16; category++) table.push_back(category);
  ByteVector stream{0xff, 0xd8};
  appendSegment(stream, isLs ? 0xf7 : 0xc3, frame);
  appendSegment(stream, 0xc4, table);
  appendSegment(stream, 0xdd, {0, byte(choices[2] % 4 * (isLs ? 1 : layout.columns))});
  appendSegment(stream, 0xe8, {'m', 'r', 'f', 'x', byte(choices[2] / 4 % 4)});
  appendSegment(stream, 0xf8, {1, 0, choices[3], 0, 0, 0, 0, 0, 0, 0, byte(choices[2] / 16)});
  appendSegment(stream, 0xda, scan);
  return stream;
}

void tryInput(Bytes input) {
  constexpr size_t kChoices = 7;
  if (input.size() < kChoices) return;
  const Process process = input[0] % 2 == 0 ? Process::kLossless : Process::kLs;
  const ImageLayout layout{1U + input[1] % 16, 1U + input[1] / 16 % 4, 1U + input[2] % 4,
                           1U + input[2] / 4 % 2, input[2] >= 128};
  const Bytes rest = input.subspan(kChoices);
  ByteVector stream = input[0] < 192 ? headerOf(process, layout, input.subspan(3)) : ByteVector{};
  ByteVector content(layout.bytes());
  ByteVector recipe{static_cast<uint8_t>(input[0] / 2 % 8)};
  appendSizedBytes(recipe, stream);
  appendBytes(recipe, rest);
  std::copy_n(rest.rbegin(), std::min(rest.size(), content.size()), content.begin());
  test::throws<MalformedFrame>([&] { rebuild(process, layout, content, recipe, 4096); });

  appendBytes(stream, rest);
  stream.shrink_to_fit();
  if (test::throws<MalformedFrame>([&] { recipe = unwrap(process, layout, stream, content); }))
    return;
  if (rebuild(process, layout, content, recipe, stream.size()) != stream) std::abort();
}

}  // namespace
}  // namespace coldframe::jpeg

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  coldframe::jpeg::tryInput({data, size});
  return 0;
}
