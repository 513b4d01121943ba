#include "binding/binding.h"

#include "codecs/reads/codec.h"

namespace coldframe::binding {
namespace {

Napi::Value readsEncode(const Napi::CallbackInfo& info) {
  const auto syntax =
      static_cast<reads::Syntax>(uint32Of(info[1], static_cast<uint32_t>(reads::Syntax::Bam)));
  const auto [body, rest] = reads::encode(spanOf<uint8_t>(info[0]), syntax);
  Napi::Object result = Napi::Object::New(info.Env());
  result.Set("body", Napi::Buffer<uint8_t>::Copy(info.Env(), body.data(), body.size()));
  result.Set("rest", Napi::Buffer<uint8_t>::Copy(info.Env(), rest.data(), rest.size()));
  return result;
}

Napi::Value readsDecode(const Napi::CallbackInfo& info) {
  reads::decode(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1]), spanOf<uint8_t>(info[2]));
  return info.Env().Undefined();
}

const Exports readsExports{{"readsEncode", readsEncode}, {"readsDecode", readsDecode}};

}  // namespace
}  // namespace coldframe::binding
