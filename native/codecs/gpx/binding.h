// Converts GPX's options and results to and from JavaScript, for both addons.
#pragma once

#include "binding/binding.h"
#include "codecs/gpx/frame.h"

namespace coldframe::binding {

inline gpx::Options gpxOptionsOf(const Napi::Value& value) {
  const Napi::Object options = value.ToObject();
  return {{static_cast<uint8_t>(uint32Of(options.Get("candidates"), gpx::Candidates{}.bits))},
          uint32Of(options.Get("chunkBytes")),
          options.Get("splitBanks").ToBoolean(),
          options.Get("bigEndian").ToBoolean()};
}

inline Napi::Object objectOf(Napi::Env env, const gpx::Encoded& encoded) {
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

}  // namespace coldframe::binding
