#include "core/fingerprint.h"

#include "binding/binding.h"

namespace coldframe::binding {
namespace {

Napi::Value fingerprintOf(const Napi::CallbackInfo& info) {
  return numberOf(info.Env(), fingerprint(spanOf<uint8_t>(info[0])));
}

const Exports fingerprintExports{{"fingerprint", fingerprintOf}};

}  // namespace
}  // namespace coldframe::binding
