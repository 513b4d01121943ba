#include "core/volume/volume.h"

#include "binding/binding.h"

namespace coldframe::binding {
namespace {

/// (source, sample type code, columns, rows, components, costs) => {body, modelBytes, payloadBytes}
Napi::Value encodeVolume(const Napi::CallbackInfo& info) {
  const volume::Shape shape{SampleType::ofCode(uint32Of(info[1])), uint32Of(info[2]),
                            uint32Of(info[3]), uint32Of(info[4])};
  const volume::Encoded encoded =
      volume::encode(shape, spanOf<uint8_t>(info[0]), spanOf<double>(info[5]));
  Napi::Object result = Napi::Object::New(info.Env());
  result.Set("body",
             Napi::Buffer<uint8_t>::Copy(info.Env(), encoded.body.data(), encoded.body.size()));
  result.Set("modelBytes", numberOf(info.Env(), encoded.modelBytes));
  result.Set("payloadBytes", numberOf(info.Env(), encoded.payloadBytes));
  return result;
}

Napi::Value decodeVolume(const Napi::CallbackInfo& info) {
  volume::decode(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1]));
  return info.Env().Undefined();
}

const Exports exports{{"encodeVolume", encodeVolume}, {"decodeVolume", decodeVolume}};

}  // namespace
}  // namespace coldframe::binding
