#include "core/waveform/waveform.h"

#include "binding/binding.h"

namespace coldframe::binding {
namespace {

/// (block, sampleTypeCode, channels): a channel is twice its samples per record, plus 1 if opaque.
Napi::Value encodeWaveform(const Napi::CallbackInfo& info) {
  const Bytes block = spanOf<uint8_t>(info[0]);
  std::vector<waveform::Channel> channels;
  for (const uint32_t code : spanOf<uint32_t>(info[2])) {
    channels.push_back(waveform::Channel::ofCode(code));
  }
  const waveform::Recording recording(SampleType::ofCode(uint32Of(info[1])), std::move(channels),
                                      block.size());
  const waveform::Frame frame = waveform::encode(recording, block);

  const Napi::Env env = info.Env();
  const auto copyOf = [env](Bytes bytes) {
    return Napi::Buffer<uint8_t>::Copy(env, bytes.data(), bytes.size());
  };
  Napi::Object result = Napi::Object::New(env);
  result.Set("body", copyOf(frame.body));
  result.Set("opaque", copyOf(frame.opaque));
  result.Set("modelBytes", numberOf(env, frame.modelBytes));
  return result;
}

/// (body, opaque, block)
Napi::Value decodeWaveform(const Napi::CallbackInfo& info) {
  waveform::decode(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1]), spanOf<uint8_t>(info[2]));
  return info.Env().Undefined();
}

const Exports exports{{"encodeWaveform", encodeWaveform}, {"decodeWaveform", decodeWaveform}};

}  // namespace
}  // namespace coldframe::binding
