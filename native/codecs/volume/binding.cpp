#include "codecs/volume/binding.h"

#include <algorithm>

namespace coldframe::binding {
namespace {

Napi::Value encodeVolume(const Napi::CallbackInfo& info) {
  const Napi::Object tile = info[0].ToObject();
  const std::span<uint8_t> buffer = spanOf<uint8_t>(info[1]);
  const volume::Encoded encoded = volume::encode(
      volumeShapeOf(tile), spanOf<uint8_t>(tile.Get("source")), spanOf<double>(tile.Get("costs")));
  requireArgument(encoded.body.size() <= buffer.size(), "the buffer is too small for the body");
  std::copy(encoded.body.begin(), encoded.body.end(), buffer.begin());
  Napi::Object result = Napi::Object::New(info.Env());
  result.Set("bodyBytes", numberOf(info.Env(), encoded.body.size()));
  result.Set("modelBytes", numberOf(info.Env(), encoded.modelBytes));
  return result;
}

Napi::Value decodeVolume(const Napi::CallbackInfo& info) {
  volume::decode(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1]));
  return info.Env().Undefined();
}

const Exports volumeExports{{"encodeVolume", encodeVolume}, {"decodeVolume", decodeVolume}};

}  // namespace
}  // namespace coldframe::binding
