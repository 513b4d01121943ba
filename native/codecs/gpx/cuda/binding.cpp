#include "codecs/gpx/binding.h"

#include "codecs/gpx/cuda/codec.h"
#include "gpu/binding.h"

namespace coldframe::binding {
namespace {

Napi::Value gpxEncodeBatch(const Napi::CallbackInfo& info) {
  std::vector<gpu::GpxEncodeTile> tiles;
  for (const Napi::Object& tile : objectsOf(info[0])) {
    tiles.push_back({spanOf<uint8_t>(tile.Get("source")), gpxOptionsOf(tile.Get("settings")),
                     spanOf<uint8_t>(tile.Get("frame"))});
  }
  gpu::encodeGpx(openedDevice(), tiles);
  Napi::Array results = Napi::Array::New(info.Env());
  for (const auto& tile : tiles) results.Set(results.Length(), objectOf(info.Env(), tile.result));
  return results;
}

Napi::Value gpxDecodeBatch(const Napi::CallbackInfo& info) {
  std::vector<gpu::GpxDecodeTile> tiles;
  for (const Napi::Object& tile : objectsOf(info[0])) {
    tiles.push_back({spanOf<uint8_t>(tile.Get("body")), spanOf<uint8_t>(tile.Get("output"))});
  }
  gpu::decodeGpx(openedDevice(), tiles);
  Napi::Array results = Napi::Array::New(info.Env());
  for (const auto& tile : tiles) results.Set(results.Length(), tile.recovered);
  return results;
}

const Exports gpxExports{{"gpxEncodeBatch", gpxEncodeBatch}, {"gpxDecodeBatch", gpxDecodeBatch}};

}  // namespace
}  // namespace coldframe::binding
