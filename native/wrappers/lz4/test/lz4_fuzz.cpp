// Takes the input as an LZ4 block, which must be refused or rebuilt exactly, and as content, of
// which every model must make a valid block.
#include <algorithm>
#include <cstdlib>

#include "testing/throws.h"
#include "wrappers/lz4/block.h"
#include "wrappers/lz4/recipe.h"

namespace coldframe::lz4 {
namespace {

void tryAsBlock(Bytes block, size_t contentBytes) {
  ByteVector content(contentBytes);
  if (test::throws<MalformedFrame>([&] { decodeBlock(block, content); })) return;
  ByteVector rebuilt(block.size());
  const size_t size = rebuildBlock(content, writeRecipe(block, content, {}), rebuilt);
  if (size != block.size() || !std::ranges::equal(rebuilt, block)) std::abort();
}

void tryAsContent(Bytes content, uint8_t choice) {
  const uint8_t finder = choice % 5;
  const uint8_t level = finder == 4 ? 0 : choice / 5 % 9;
  const uint8_t recipe[] = {finder, level};
  ByteVector block(2 * content.size() + 1);
  block.resize(rebuildBlock(content, recipe, block));
  ByteVector decoded(content.size());
  decodeBlock(block, decoded);
  if (!std::ranges::equal(decoded, content)) std::abort();
}

void tryAsRecipe(Bytes recipe, Bytes content) {
  ByteVector room(content.size());
  test::throws<MalformedFrame>([&] { rebuildBlock(content, recipe, room); });
}

}  // namespace
}  // namespace coldframe::lz4

/// The first byte is a size or a choice of model, as each use needs.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  const coldframe::Bytes rest(data + 1, size - 1);
  coldframe::lz4::tryAsBlock(rest, data[0]);
  coldframe::lz4::tryAsContent(rest, data[0]);
  if (data[0] < size) coldframe::lz4::tryAsRecipe(rest.first(data[0]), rest.subspan(data[0]));
  return 0;
}
