#include "codecs/waveform/binding.h"

#include "codecs/waveform/cuda/codec.h"
#include "gpu/binding.h"

namespace coldframe::binding {
namespace {

Napi::Value encodeWaveformBatch(const Napi::CallbackInfo& info) {
  std::vector<gpu::WaveformEncodeBlock> blocks;
  for (const Napi::Object& request : objectsOf(info[0])) {
    blocks.push_back({recordingOf(request), spanOf<uint8_t>(request.Get("source")),
                      spanOf<uint8_t>(request.Get("buffer"))});
  }
  gpu::encodeWaveform(openedDevice(), blocks);
  Napi::Array results = Napi::Array::New(info.Env());
  for (const auto& block : blocks)
    results.Set(results.Length(), objectOf(info.Env(), block.result));
  return results;
}

Napi::Value decodeWaveformBatch(const Napi::CallbackInfo& info) {
  std::vector<gpu::WaveformDecodeBlock> blocks;
  for (const Napi::Object& request : objectsOf(info[0])) {
    blocks.push_back({spanOf<uint8_t>(request.Get("body")), spanOf<uint8_t>(request.Get("opaque")),
                      spanOf<uint8_t>(request.Get("output"))});
  }
  gpu::decodeWaveform(openedDevice(), blocks);
  Napi::Array results = Napi::Array::New(info.Env());
  for (const auto& block : blocks) results.Set(results.Length(), block.recovered);
  return results;
}

const Exports waveformExports{{"encodeWaveformBatch", encodeWaveformBatch},
                              {"decodeWaveformBatch", decodeWaveformBatch}};

}  // namespace
}  // namespace coldframe::binding
