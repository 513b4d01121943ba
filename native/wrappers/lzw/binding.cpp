#include "binding/binding.h"

#include "binding/room.h"
#include "wrappers/lzw/lzw.h"

namespace coldframe::binding {
namespace {

Napi::Value decodeLzw(const Napi::CallbackInfo& info) {
  return filledBuffer(info.Env(), uint32Of(info[1]), [&](MutableBytes room) {
    return lzw::decode(spanOf<uint8_t>(info[0]), room).contentBytes;
  });
}

Napi::Value unwrapLzw(const Napi::CallbackInfo& info) {
  const Bytes stored = spanOf<uint8_t>(info[0]);
  ByteVector recipe;
  Napi::Object result = Napi::Object::New(info.Env());
  result["content"] = filledBuffer(info.Env(), uint32Of(info[1]), [&](MutableBytes room) {
    const lzw::Survey survey = lzw::decode(stored, room);
    recipe =
        lzw::writeRecipe(stored, survey, room.first(survey.contentBytes), spanOf<uint8_t>(info[2]));
    return survey.contentBytes;
  });
  result["recipe"] = Napi::Buffer<uint8_t>::Copy(info.Env(), recipe.data(), recipe.size());
  return result;
}

Napi::Value rebuildLzw(const Napi::CallbackInfo& info) {
  return filledBuffer(info.Env(), uint32Of(info[2]), [&](MutableBytes room) {
    return lzw::rebuild(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1]), room);
  });
}

const Exports lzwExports{
    {"decodeLzw", decodeLzw}, {"unwrapLzw", unwrapLzw}, {"rebuildLzw", rebuildLzw}};

}  // namespace
}  // namespace coldframe::binding
