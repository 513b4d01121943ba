#include "offload/binding.h"

#include "codecs/waveform/codec.h"
#include "codecs/waveform/offload.h"

namespace coldframe::binding {
namespace {

/// A channel's code is twice its samples per record, plus 1 if it is opaque.
waveform::Recording recordingOf(const Napi::Object& request) {
  std::vector<waveform::Channel> channels;
  for (const uint32_t code : spanOf<uint32_t>(request.Get("channels"))) {
    channels.push_back(waveform::Channel::ofCode(code));
  }
  return {SampleType::ofCode(uint32Of(request.Get("sampleType"))), std::move(channels),
          spanOf<uint8_t>(request.Get("source")).size()};
}

Napi::Object objectOf(Napi::Env env, const waveform::Frame& frame) {
  Napi::Object result = Napi::Object::New(env);
  result.Set("opaqueBytes", numberOf(env, frame.opaque.size()));
  result.Set("bodyBytes", numberOf(env, frame.body.size()));
  result.Set("modelBytes", numberOf(env, frame.modelBytes));
  return result;
}

Napi::Value encodeWaveform(const Napi::CallbackInfo& info) {
  const Napi::Object request = info[0].ToObject();
  return objectOf(info.Env(),
                  waveform::encode(recordingOf(request), spanOf<uint8_t>(request.Get("source")),
                                   spanOf<uint8_t>(info[1])));
}

Napi::Value waveformBuffer(const Napi::CallbackInfo& info) {
  return numberOf(info.Env(), waveform::encodeBufferBytes(uint32Of(info[0])));
}

/// The arguments are the version, the body, the opaque bytes and the block to fill.
Napi::Value decodeWaveform(const Napi::CallbackInfo& info) {
  waveform::decode(uint32Of(info[0]), spanOf<uint8_t>(info[1]), spanOf<uint8_t>(info[2]),
                   spanOf<uint8_t>(info[3]));
  return info.Env().Undefined();
}

Napi::Value stageWaveformEncoding(const Napi::CallbackInfo& info) {
  const Napi::Object request = info[0].ToObject();
  return stageAt(info[1], [&](MutableBytes space) {
    return waveform::stageEncoding(recordingOf(request), spanOf<uint8_t>(request.Get("source")),
                                   space);
  });
}

Napi::Value finishWaveformEncoding(const Napi::CallbackInfo& info) {
  return objectOf(info.Env(),
                  waveform::finishEncoding(Place(info[0]).slot(), spanOf<uint8_t>(info[1])));
}

Napi::Value stageWaveformDecoding(const Napi::CallbackInfo& info) {
  return stageAt(info[2], [&](MutableBytes space) {
    return waveform::stageDecoding(spanOf<uint8_t>(info[0]), uint32Of(info[1]), space);
  });
}

Napi::Value finishWaveformDecoding(const Napi::CallbackInfo& info) {
  waveform::finishDecoding(Place(info[0]).slot(), spanOf<uint8_t>(info[1]),
                           spanOf<uint8_t>(info[2]));
  return info.Env().Undefined();
}

const Exports waveformExports{{"waveformBuffer", waveformBuffer},
                              {"encodeWaveform", encodeWaveform},
                              {"decodeWaveform", decodeWaveform},
                              {"stageWaveformEncoding", stageWaveformEncoding},
                              {"finishWaveformEncoding", finishWaveformEncoding},
                              {"stageWaveformDecoding", stageWaveformDecoding},
                              {"finishWaveformDecoding", finishWaveformDecoding}};

}  // namespace
}  // namespace coldframe::binding
