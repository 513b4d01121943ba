// Exports the functions of src/engine/codecs/decimals/transform.ts.
#include "binding/binding.h"

#include <algorithm>

#include "codecs/decimals/decimals.h"

namespace coldframe::binding {
namespace {

Napi::Value numbersInLines(const Napi::CallbackInfo& info) {
  const auto counts =
      decimals::numbersInLines(spanOf<uint8_t>(info[0]), uint32Of(info[1], UINT8_MAX));
  auto result = Napi::Uint32Array::New(info.Env(), counts.size());
  std::ranges::copy(counts, result.Data());
  return result;
}

Napi::Value splitDecimals(const Napi::CallbackInfo& info) {
  const auto [skeleton, integers] =
      decimals::split(spanOf<uint8_t>(info[0]), uint32Of(info[1]), uint32Of(info[2], UINT8_MAX));
  auto result = Napi::Object::New(info.Env());
  result["skeleton"] = bufferOf(info.Env(), skeleton);
  result["integers"] =
      bufferOf(info.Env(), bytesOf(integers.data(), integers.data() + integers.size()));
  return result;
}

Napi::Value joinDecimals(const Napi::CallbackInfo& info) {
  decimals::join(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1]), spanOf<uint8_t>(info[2]));
  return info.Env().Undefined();
}

const Exports decimalsExports{{"numbersInLines", numbersInLines},
                              {"splitDecimals", splitDecimals},
                              {"joinDecimals", joinDecimals}};

}  // namespace
}  // namespace coldframe::binding
