// Lets the engine's tests plan faults in the emulated addon.
#include "binding/binding.h"

#include "gpu/emulator/faults.h"

namespace coldframe::binding {
namespace {

Napi::Value planFault(const Napi::CallbackInfo& info) {
  emulator::planFault(info[0].ToString().Utf8Value(), uint32Of(info[1]));
  return info.Env().Undefined();
}

Napi::Value callCount(const Napi::CallbackInfo& info) {
  return numberOf(info.Env(), emulator::callCount(info[0].ToString().Utf8Value()));
}

const Exports exports{{"planFault", planFault}, {"callCount", callCount}};

}  // namespace
}  // namespace coldframe::binding
