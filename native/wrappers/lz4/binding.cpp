#include "binding/binding.h"

#include "binding/room.h"
#include "wrappers/lz4/block.h"
#include "wrappers/lz4/recipe.h"

namespace coldframe::binding {
namespace {

Napi::Value decodeLz4Block(const Napi::CallbackInfo& info) {
  lz4::decodeBlock(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1]));
  return info.Env().Undefined();
}

Napi::Value writeLz4Recipe(const Napi::CallbackInfo& info) {
  const ByteVector recipe = lz4::writeRecipe(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1]),
                                             spanOf<uint8_t>(info[2]));
  return Napi::Buffer<uint8_t>::Copy(info.Env(), recipe.data(), recipe.size());
}

Napi::Value rebuildLz4Block(const Napi::CallbackInfo& info) {
  return filledBuffer(info.Env(), uint32Of(info[2]), [&](MutableBytes room) {
    return lz4::rebuildBlock(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1]), room);
  });
}

const Exports lz4Exports{{"decodeLz4Block", decodeLz4Block},
                         {"writeLz4Recipe", writeLz4Recipe},
                         {"rebuildLz4Block", rebuildLz4Block}};

}  // namespace
}  // namespace coldframe::binding
