#include "offload/binding.h"

#include "codecs/volume/codec.h"
#include "codecs/volume/offload.h"

namespace coldframe::binding {
namespace {

volume::Shape volumeShapeOf(const Napi::Value& value) {
  const Napi::Object shape = value.ToObject();
  return {SampleType::ofCode(uint32Of(shape.Get("sampleType"))), uint32Of(shape.Get("columns")),
          uint32Of(shape.Get("rows")), uint32Of(shape.Get("components"))};
}

Napi::Value volumeResultOf(Napi::Env env, const volume::Encoded& encoded) {
  Napi::Object result = Napi::Object::New(env);
  result.Set("bodyBytes", numberOf(env, encoded.body.size()));
  result.Set("modelBytes", numberOf(env, encoded.modelBytes));
  return result;
}

Napi::Value encodeVolume(const Napi::CallbackInfo& info) {
  const volume::Encoded encoded =
      volume::encode(volumeShapeOf(info[0]), spanOf<uint8_t>(info[1]), spanOf<double>(info[2]));
  ByteWriter(spanOf<uint8_t>(info[3])).bytes(encoded.body);
  return volumeResultOf(info.Env(), encoded);
}

Napi::Value decodeVolume(const Napi::CallbackInfo& info) {
  volume::decode(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1]),
                 static_cast<int>(uint32Of(info[2], volume::kVersion)));
  return info.Env().Undefined();
}

Napi::Value stageVolumeEncoding(const Napi::CallbackInfo& info) {
  return stageAt(info[3], [&](MutableBytes space) {
    return volume::stageEncoding(volumeShapeOf(info[0]), spanOf<uint8_t>(info[1]),
                                 uint32Of(info[2]), space);
  });
}

Napi::Value finishVolumeEncoding(const Napi::CallbackInfo& info) {
  return volumeResultOf(info.Env(),
                        volume::finishEncoding(Place(info[0]).slot(), spanOf<double>(info[1]),
                                               spanOf<uint8_t>(info[2])));
}

Napi::Value stageVolumeDecoding(const Napi::CallbackInfo& info) {
  return stageAt(info[2], [&](MutableBytes space) {
    return volume::stageDecoding(spanOf<uint8_t>(info[0]), uint32Of(info[1]), space);
  });
}

Napi::Value finishVolumeDecoding(const Napi::CallbackInfo& info) {
  volume::finishDecoding(Place(info[0]).slot(), spanOf<uint8_t>(info[1]));
  return info.Env().Undefined();
}

const Exports volumeExports{{"encodeVolume", encodeVolume},
                            {"decodeVolume", decodeVolume},
                            {"stageVolumeEncoding", stageVolumeEncoding},
                            {"finishVolumeEncoding", finishVolumeEncoding},
                            {"stageVolumeDecoding", stageVolumeDecoding},
                            {"finishVolumeDecoding", finishVolumeDecoding}};

}  // namespace
}  // namespace coldframe::binding
