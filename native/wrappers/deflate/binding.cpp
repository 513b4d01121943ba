#include "binding/binding.h"

#include <cstring>

#include "wrappers/deflate/adler.h"
#include "wrappers/deflate/inflate.h"
#include "wrappers/deflate/script.h"

namespace coldframe::binding {
namespace {

deflate::RunContent runContentOf(const Napi::Value& value) {
  const auto content = value.As<Napi::Object>();
  return {spanOf<uint8_t>(content["window"]), uint32Of(content["historyBytes"])};
}

Napi::Value inflateStateBytes(const Napi::CallbackInfo& info) {
  return numberOf(info.Env(), sizeof(deflate::InflateState));
}

deflate::InflateState inflateStateOf(Bytes saved) {
  deflate::InflateState state;
  requireArgument(saved.size() == sizeof state, "the inflater's state has the wrong size");
  std::memcpy(&state, saved.data(), sizeof state);
  return state;
}

Napi::Value inflateBlock(const Napi::CallbackInfo& info) {
  const auto saved = spanOf<uint8_t>(info[0]);
  deflate::InflateState state = inflateStateOf(saved);
  deflate::InflateBuffers buffers{spanOf<uint8_t>(info[1]), uint32Of(info[2]),
                                  info[3].ToBoolean().Value(), spanOf<uint8_t>(info[4]),
                                  uint32Of(info[5])};
  const deflate::InflateStop stop = deflate::inflateBlock(state, buffers);
  std::memcpy(saved.data(), &state, sizeof state);

  Napi::Object result = Napi::Object::New(info.Env());
  result["stop"] = numberOf(info.Env(), static_cast<int>(stop));
  result["inputBit"] = numberOf(info.Env(), buffers.inputBit);
  result["outputAt"] = numberOf(info.Env(), buffers.outputAt);
  return result;
}

Napi::Value writeDeflateScript(const Napi::CallbackInfo& info) {
  const auto run = info[0].As<Napi::Object>();
  deflate::RunSource source{spanOf<uint8_t>(run["blocks"]), uint32Of(run["startBit"]),
                            uint32Of(run["endBit"])};
  if (const Napi::Value saved = run["inflater"]; !saved.IsUndefined()) {
    source.state = inflateStateOf(spanOf<uint8_t>(saved));
  }
  const ByteVector script =
      deflate::writeScript(source, runContentOf(run), spanOf<uint8_t>(info[1]));
  return Napi::Buffer<uint8_t>::Copy(info.Env(), script.data(), script.size());
}

Napi::Value rebuildDeflateRun(const Napi::CallbackInfo& info) {
  return numberOf(info.Env(), deflate::rebuildRun(spanOf<uint8_t>(info[0]), runContentOf(info[1]),
                                                  spanOf<uint8_t>(info[2])));
}

Napi::Value adler32(const Napi::CallbackInfo& info) {
  return numberOf(info.Env(), deflate::adler32(spanOf<uint8_t>(info[0])));
}

const Exports deflateExports{{"adler32", adler32},
                             {"inflateStateBytes", inflateStateBytes},
                             {"inflateBlock", inflateBlock},
                             {"writeDeflateScript", writeDeflateScript},
                             {"rebuildDeflateRun", rebuildDeflateRun}};

}  // namespace
}  // namespace coldframe::binding
