// Converts the waveform codec's requests and results to and from JavaScript, for both addons.
#pragma once

#include "binding/binding.h"
#include "codecs/waveform/codec.h"

namespace coldframe::binding {

/// A channel's code is twice its samples per record, plus 1 if it is opaque.
inline waveform::Recording recordingOf(const Napi::Object& request) {
  std::vector<waveform::Channel> channels;
  for (const uint32_t code : spanOf<uint32_t>(request.Get("channels"))) {
    channels.push_back(waveform::Channel::ofCode(code));
  }
  return {SampleType::ofCode(uint32Of(request.Get("sampleType"))), std::move(channels),
          spanOf<uint8_t>(request.Get("source")).size()};
}

inline Napi::Object objectOf(Napi::Env env, const waveform::Frame& frame) {
  Napi::Object result = Napi::Object::New(env);
  result.Set("opaqueBytes", numberOf(env, frame.opaque.size()));
  result.Set("bodyBytes", numberOf(env, frame.body.size()));
  result.Set("modelBytes", numberOf(env, frame.modelBytes));
  return result;
}

}  // namespace coldframe::binding
