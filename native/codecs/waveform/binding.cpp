#include "codecs/waveform/binding.h"

namespace coldframe::binding {
namespace {

Napi::Value encodeWaveform(const Napi::CallbackInfo& info) {
  const Napi::Object request = info[0].ToObject();
  return objectOf(info.Env(),
                  waveform::encode(recordingOf(request), spanOf<uint8_t>(request.Get("source")),
                                   spanOf<uint8_t>(request.Get("buffer"))));
}

Napi::Value waveformBuffer(const Napi::CallbackInfo& info) {
  return numberOf(info.Env(), waveform::encodeBufferBytes(uint32Of(info[0])));
}

/// The arguments are the body, the opaque bytes and the block to fill.
Napi::Value decodeWaveform(const Napi::CallbackInfo& info) {
  waveform::decode(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1]), spanOf<uint8_t>(info[2]));
  return info.Env().Undefined();
}

const Exports waveformExports{{"waveformBuffer", waveformBuffer},
                              {"encodeWaveform", encodeWaveform},
                              {"decodeWaveform", decodeWaveform}};

}  // namespace
}  // namespace coldframe::binding
