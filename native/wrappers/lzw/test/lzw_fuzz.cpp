// Takes the input as an LZW strip, which must be refused or rebuilt exactly, and as a recipe.
#include <cstdlib>

#include "testing/throws.h"
#include "wrappers/lzw/lzw.h"

namespace coldframe::lzw {
namespace {

constexpr size_t kRoomBytes = 32768;

void tryAsStrip(Bytes stored) {
  ByteVector content(kRoomBytes);
  Survey survey;
  if (test::throws<MalformedFrame>([&] { survey = decode(stored, content); })) return;
  content.resize(survey.contentBytes);
  ByteVector rebuilt(stored.size());
  const size_t size = rebuild(content, writeRecipe(stored, survey, content, {}), rebuilt);
  if (size != stored.size() || rebuilt != ByteVector(stored.begin(), stored.end())) std::abort();
}

/// The first byte says how much of the rest is the recipe. The others are the content.
void tryAsRecipe(Bytes input) {
  if (input.empty() || input.front() >= input.size()) return;
  ByteVector room(input.size());
  test::throws<MalformedFrame>(
      [&] { rebuild(input.subspan(1 + input.front()), input.subspan(1, input.front()), room); });
}

}  // namespace
}  // namespace coldframe::lzw

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  coldframe::lzw::tryAsStrip({data, size});
  coldframe::lzw::tryAsRecipe({data, size});
  return 0;
}
