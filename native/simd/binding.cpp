#include "binding/binding.h"

#include "simd/isa.h"

namespace coldframe::binding {
namespace {

Napi::Value instructionSets(const Napi::CallbackInfo& info) {
  Napi::Array names = Napi::Array::New(info.Env());
  for (const Isa isa : supportedIsas()) names.Set(names.Length(), isaName(isa));
  return names;
}

Napi::Value activeInstructionSet(const Napi::CallbackInfo& info) {
  return Napi::String::New(info.Env(), isaName(activeIsa()));
}

Napi::Value useInstructionSet(const Napi::CallbackInfo& info) {
  useIsa(isaNamed(info[0].ToString().Utf8Value()));
  return info.Env().Undefined();
}

const Exports isaExports{{"instructionSets", instructionSets},
                         {"activeInstructionSet", activeInstructionSet},
                         {"useInstructionSet", useInstructionSet}};

}  // namespace
}  // namespace coldframe::binding
