// Exports the functions of src/engine/wrappers/lzf/filter.ts.
#include "binding/binding.h"

#include "wrappers/lzf/lzf.h"

namespace coldframe::binding {
namespace {

Napi::Value decodeLzf(const Napi::CallbackInfo& info) {
  return bufferOf(info.Env(), lzf::decode(spanOf<uint8_t>(info[0]), uint32Of(info[1])));
}

Napi::Value lzfRecipe(const Napi::CallbackInfo& info) {
  return bufferOf(info.Env(), lzf::recipeOf(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1])));
}

Napi::Value rebuildLzf(const Napi::CallbackInfo& info) {
  return bufferOf(info.Env(), lzf::rebuild(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1]),
                                           uint32Of(info[2])));
}

const Exports lzfExports{
    {"decodeLzf", decodeLzf}, {"lzfRecipe", lzfRecipe}, {"rebuildLzf", rebuildLzf}};

}  // namespace
}  // namespace coldframe::binding
