#include "offload/binding.h"

#include "codecs/gpx/codec.h"
#include "codecs/gpx/offload.h"

namespace coldframe::binding {
namespace {

gpx::Options gpxOptionsOf(const Napi::Value& value) {
  const Napi::Object options = value.ToObject();
  return {{static_cast<uint8_t>(uint32Of(options.Get("candidates"), gpx::Candidates{}.bits))},
          uint32Of(options.Get("chunkBytes")),
          options.Get("splitBanks").ToBoolean(),
          options.Get("bigEndian").ToBoolean()};
}

Napi::Object gpxResultOf(Napi::Env env, const gpx::Encoded& encoded) {
  Napi::Array scores = Napi::Array::New(env);
  for (const size_t score : encoded.selection.scores)
    scores.Set(scores.Length(), numberOf(env, score));
  Napi::Object result = Napi::Object::New(env);
  result.Set("winner", numberOf(env, static_cast<int>(encoded.selection.winner)));
  result.Set("scores", scores);
  result.Set("frameBytes", numberOf(env, encoded.frameBytes));
  result.Set("modelBytes", numberOf(env, encoded.modelBytes));
  result.Set("payloadBytes", numberOf(env, encoded.payloadBytes));
  return result;
}

Napi::Value gpxMaxFrameBytes(const Napi::CallbackInfo& info) {
  return numberOf(info.Env(), gpx::maxFrameBytes(uint32Of(info[0])));
}

Napi::Value gpxEncode(const Napi::CallbackInfo& info) {
  const gpx::Options options = gpxOptionsOf(info[1]);
  return gpxResultOf(info.Env(),
                     gpx::encode(spanOf<uint8_t>(info[0]), options, spanOf<uint8_t>(info[2])));
}

Napi::Value gpxDecode(const Napi::CallbackInfo& info) {
  gpx::decode(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1]));
  return info.Env().Undefined();
}

Napi::Value gpxStageEncoding(const Napi::CallbackInfo& info) {
  return stageAt(info[2], [&](MutableBytes space) {
    return gpx::stageEncoding(spanOf<uint8_t>(info[0]), gpxOptionsOf(info[1]), space);
  });
}

Napi::Value gpxFinishEncoding(const Napi::CallbackInfo& info) {
  return gpxResultOf(info.Env(),
                     gpx::finishEncoding(Place(info[0]).slot(), spanOf<uint8_t>(info[1])));
}

Napi::Value gpxStageDecoding(const Napi::CallbackInfo& info) {
  return stageAt(info[2], [&](MutableBytes space) {
    return gpx::stageDecoding(spanOf<uint8_t>(info[0]), uint32Of(info[1]), space);
  });
}

Napi::Value gpxFinishDecoding(const Napi::CallbackInfo& info) {
  gpx::finishDecoding(Place(info[0]).slot(), spanOf<uint8_t>(info[1]));
  return info.Env().Undefined();
}

const Exports gpxExports{{"gpxMaxFrameBytes", gpxMaxFrameBytes},
                         {"gpxEncode", gpxEncode},
                         {"gpxDecode", gpxDecode},
                         {"gpxStageEncoding", gpxStageEncoding},
                         {"gpxFinishEncoding", gpxFinishEncoding},
                         {"gpxStageDecoding", gpxStageDecoding},
                         {"gpxFinishDecoding", gpxFinishDecoding}};

}  // namespace
}  // namespace coldframe::binding
