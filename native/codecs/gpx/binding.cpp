#include "codecs/gpx/binding.h"

#include "codecs/gpx/codec.h"

namespace coldframe::binding {
namespace {

Napi::Value gpxMaxFrameBytes(const Napi::CallbackInfo& info) {
  return numberOf(info.Env(), gpx::maxFrameBytes(uint32Of(info[0])));
}

Napi::Value gpxEncode(const Napi::CallbackInfo& info) {
  const gpx::Options options = gpxOptionsOf(info[1]);
  return objectOf(info.Env(),
                  gpx::encode(spanOf<uint8_t>(info[0]), options, spanOf<uint8_t>(info[2])));
}

Napi::Value gpxDecode(const Napi::CallbackInfo& info) {
  gpx::decode(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1]));
  return info.Env().Undefined();
}

const Exports gpxExports{
    {"gpxMaxFrameBytes", gpxMaxFrameBytes}, {"gpxEncode", gpxEncode}, {"gpxDecode", gpxDecode}};

}  // namespace
}  // namespace coldframe::binding
