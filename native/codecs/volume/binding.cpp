#include "codecs/volume/binding.h"

namespace coldframe::binding {
namespace {

Napi::Value encodeVolume(const Napi::CallbackInfo& info) {
  const Napi::Object tile = info[0].ToObject();
  return objectOf(info.Env(),
                  volume::encode(volumeShapeOf(tile), spanOf<uint8_t>(tile.Get("source")),
                                 spanOf<double>(tile.Get("costs"))));
}

Napi::Value decodeVolume(const Napi::CallbackInfo& info) {
  volume::decode(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1]));
  return info.Env().Undefined();
}

const Exports volumeExports{{"encodeVolume", encodeVolume}, {"decodeVolume", decodeVolume}};

}  // namespace
}  // namespace coldframe::binding
