// The engine hashes bytes when it reads them and again when it has coded them, to notice faulty
// memory. The hash is never stored. XXH64 is several times faster than Node's own checksums.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <limits>

#include "binding/binding.h"

namespace coldframe::binding {
namespace {

/// Returns as many bits of the hash as a JavaScript number holds exactly.
Napi::Value memoryHash(const Napi::CallbackInfo& info) {
  constexpr int kDroppedBits = 64 - std::numeric_limits<double>::digits;
  const std::span<uint8_t> bytes = spanOf<uint8_t>(info[0]);
  return numberOf(info.Env(), XXH64(bytes.data(), bytes.size(), 0) >> kDroppedBits);
}

const Exports memoryHashExports{{"memoryHash", memoryHash}};

}  // namespace
}  // namespace coldframe::binding
