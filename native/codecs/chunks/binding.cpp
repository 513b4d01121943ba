#include "binding/binding.h"

#include "codecs/chunks/box.h"

namespace coldframe::binding {
namespace {

/// The numbers are five lists of one length: each array's sizes and corner, and the extent.
Napi::Value copyBox(const Napi::CallbackInfo& info) {
  constexpr size_t kLists = 5;
  const auto numbers = spanOf<uint32_t>(info[2]);
  const size_t axes = numbers.size() / kLists;
  const auto list = [&](size_t index) { return numbers.subspan(index * axes, axes); };
  chunks::copyBox(spanOf<uint8_t>(info[0]), {list(0), list(1)}, spanOf<uint8_t>(info[1]),
                  {list(2), list(3)}, list(4));
  return info.Env().Undefined();
}

const Exports chunkExports{{"copyBox", copyBox}};

}  // namespace
}  // namespace coldframe::binding
