#include "core/waveform/waveform.h"

#include "binding/binding.h"

namespace coldframe::binding {
namespace {

/// (block, sampleTypeCode, channels, room): a channel is twice its samples per record, plus 1 if
/// opaque. The room gets the opaque bytes, then the body.
Napi::Value encodeWaveform(const Napi::CallbackInfo& info) {
  const Bytes block = spanOf<uint8_t>(info[0]);
  std::vector<waveform::Channel> channels;
  for (const uint32_t code : spanOf<uint32_t>(info[2])) {
    channels.push_back(waveform::Channel::ofCode(code));
  }
  const waveform::Recording recording(SampleType::ofCode(uint32Of(info[1])), std::move(channels),
                                      block.size());
  const waveform::Frame frame = waveform::encode(recording, block, spanOf<uint8_t>(info[3]));

  const Napi::Env env = info.Env();
  Napi::Object result = Napi::Object::New(env);
  result.Set("opaqueBytes", numberOf(env, frame.opaque.size()));
  result.Set("bodyBytes", numberOf(env, frame.body.size()));
  result.Set("modelBytes", numberOf(env, frame.modelBytes));
  return result;
}

Napi::Value waveformRoom(const Napi::CallbackInfo& info) {
  return numberOf(info.Env(), waveform::roomToEncode(waveform::kMaxBlockBytes));
}

/// (body, opaque, block)
Napi::Value decodeWaveform(const Napi::CallbackInfo& info) {
  waveform::decode(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1]), spanOf<uint8_t>(info[2]));
  return info.Env().Undefined();
}

const Exports exports{{"waveformRoom", waveformRoom},
                      {"encodeWaveform", encodeWaveform},
                      {"decodeWaveform", decodeWaveform}};

}  // namespace
}  // namespace coldframe::binding
