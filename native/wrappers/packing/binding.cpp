// Exports the functions of src/engine/wrappers/packing/filters.ts.
#include "binding/binding.h"

#include "wrappers/packing/packing.h"

namespace coldframe::binding {
namespace {

packing::BitRows bitRowsFrom(const Napi::CallbackInfo& info, size_t first) {
  return {uint32Of(info[first]), uint32Of(info[first + 1]), uint32Of(info[first + 2], 1) == 1,
          uint32Of(info[first + 3], 1) == 1};
}

Napi::Value unpackBitRows(const Napi::CallbackInfo& info) {
  const auto [content, padding] =
      packing::unpackBits(bitRowsFrom(info, 2), spanOf<uint8_t>(info[0]), uint32Of(info[1]));
  auto result = Napi::Object::New(info.Env());
  result["content"] = bufferOf(info.Env(), content);
  result["recipe"] = bufferOf(info.Env(), padding);
  return result;
}

Napi::Value packBitRows(const Napi::CallbackInfo& info) {
  return bufferOf(info.Env(), packing::packBits(bitRowsFrom(info, 3), spanOf<uint8_t>(info[0]),
                                                spanOf<uint8_t>(info[1]), uint32Of(info[2])));
}

template <auto kMove>
Napi::Value moveWfdbBits(const Napi::CallbackInfo& info) {
  return bufferOf(info.Env(), kMove(spanOf<uint8_t>(info[0])));
}

Napi::Value sumByteSteps(const Napi::CallbackInfo& info) {
  return bufferOf(info.Env(), packing::sumSteps(uint32Of(info[1]), spanOf<uint8_t>(info[0]),
                                                uint32Of(info[2])));
}

Napi::Value takeByteSteps(const Napi::CallbackInfo& info) {
  return bufferOf(info.Env(), packing::takeSteps(uint32Of(info[1]), spanOf<uint8_t>(info[0])));
}

Napi::Value unpackOffsets(const Napi::CallbackInfo& info) {
  return bufferOf(info.Env(),
                  packing::unpackOffsets(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1]),
                                         uint32Of(info[2]), uint32Of(info[3])));
}

Napi::Value packOffsets(const Napi::CallbackInfo& info) {
  return bufferOf(info.Env(), packing::packOffsets(spanOf<uint8_t>(info[0]),
                                                   spanOf<uint8_t>(info[1]), uint32Of(info[2])));
}

const Exports packingExports{{"unpackOffsets", unpackOffsets},
                             {"packOffsets", packOffsets},
                             {"unpackBitRows", unpackBitRows},
                             {"packBitRows", packBitRows},
                             {"fromWfdb310", moveWfdbBits<packing::from310>},
                             {"toWfdb310", moveWfdbBits<packing::to310>},
                             {"sumByteSteps", sumByteSteps},
                             {"takeByteSteps", takeByteSteps}};

}  // namespace
}  // namespace coldframe::binding
