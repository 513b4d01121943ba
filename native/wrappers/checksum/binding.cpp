#include "binding/binding.h"

#include "wrappers/checksum/fletcher.h"

namespace coldframe::binding {
namespace {

Napi::Value fletcherChecksum(const Napi::CallbackInfo& info) {
  return numberOf(info.Env(), fletcher32(spanOf<uint8_t>(info[0])));
}

const Exports fletcherExports{{"fletcher32", fletcherChecksum}};

}  // namespace
}  // namespace coldframe::binding
