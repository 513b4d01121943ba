// Converts shapes and results to and from JavaScript, for both addons.
#pragma once

#include "binding/binding.h"
#include "codecs/volume/codec.h"

namespace coldframe::binding {

inline volume::Shape volumeShapeOf(const Napi::Object& tile) {
  return {SampleType::ofCode(uint32Of(tile.Get("sampleType"))), uint32Of(tile.Get("columns")),
          uint32Of(tile.Get("rows")), uint32Of(tile.Get("components"))};
}

inline Napi::Object objectOf(Napi::Env env, const volume::Encoded& encoded) {
  Napi::Object result = Napi::Object::New(env);
  result.Set("body", Napi::Buffer<uint8_t>::Copy(env, encoded.body.data(), encoded.body.size()));
  result.Set("modelBytes", numberOf(env, encoded.modelBytes));
  return result;
}

}  // namespace coldframe::binding
