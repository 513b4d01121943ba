#include "codecs/volume/binding.h"

#include "codecs/volume/cuda/codec.h"
#include "gpu/binding.h"

namespace coldframe::binding {
namespace {

Napi::Object volumeResultOf(Napi::Env env, const volume::Encoded& encoded) {
  Napi::Object result = Napi::Object::New(env);
  result.Set("body", Napi::Buffer<uint8_t>::Copy(env, encoded.body.data(), encoded.body.size()));
  result.Set("modelBytes", numberOf(env, encoded.modelBytes));
  return result;
}

Napi::Value encodeVolumeBatch(const Napi::CallbackInfo& info) {
  std::vector<gpu::VolumeEncodeTile> tiles;
  for (const Napi::Object& tile : objectsOf(info[0])) {
    tiles.push_back({volumeShapeOf(tile), spanOf<uint8_t>(tile.Get("source")),
                     spanOf<double>(tile.Get("costs"))});
  }
  gpu::encodeVolumes(openedDevice(), tiles);
  Napi::Array results = Napi::Array::New(info.Env());
  for (const auto& tile : tiles)
    results.Set(results.Length(), volumeResultOf(info.Env(), tile.result));
  return results;
}

Napi::Value decodeVolumeBatch(const Napi::CallbackInfo& info) {
  std::vector<gpu::VolumeDecodeTile> tiles;
  for (const Napi::Object& tile : objectsOf(info[0])) {
    tiles.push_back({spanOf<uint8_t>(tile.Get("body")), spanOf<uint8_t>(tile.Get("output"))});
  }
  gpu::decodeVolumes(openedDevice(), tiles);
  Napi::Array results = Napi::Array::New(info.Env());
  for (const auto& tile : tiles) results.Set(results.Length(), tile.recovered);
  return results;
}

const Exports volumeExports{{"encodeVolumeBatch", encodeVolumeBatch},
                            {"decodeVolumeBatch", decodeVolumeBatch}};

}  // namespace
}  // namespace coldframe::binding
