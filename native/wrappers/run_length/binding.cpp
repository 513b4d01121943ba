#include "wrappers/image_binding.h"
#include "wrappers/run_length/run_length.h"
#include "wrappers/run_length/segment.h"

namespace coldframe::binding {
namespace {

Napi::Value packBitsContentBytes(const Napi::CallbackInfo& info) {
  return numberOf(info.Env(), run_length::expandedBytes(spanOf<uint8_t>(info[0])));
}

Napi::Value unwrapPackBits(const Napi::CallbackInfo& info) {
  return copyToBuffer(info.Env(),
                      run_length::unwrapStrip(uint32Of(info[0]), spanOf<uint8_t>(info[1]),
                                              spanOf<uint8_t>(info[2]), spanOf<uint8_t>(info[3])));
}

Napi::Value rebuildPackBits(const Napi::CallbackInfo& info) {
  return copyToBuffer(info.Env(),
                      run_length::rebuildStrip(uint32Of(info[0]), spanOf<uint8_t>(info[1]),
                                               spanOf<uint8_t>(info[2]), uint32Of(info[3])));
}

Napi::Value unwrapDicomRle(const Napi::CallbackInfo& info) {
  return copyToBuffer(info.Env(),
                      run_length::unwrapFrame(imageLayoutOf(info[0]), spanOf<uint8_t>(info[1]),
                                              spanOf<uint8_t>(info[2]), spanOf<uint8_t>(info[3])));
}

Napi::Value rebuildDicomRle(const Napi::CallbackInfo& info) {
  return copyToBuffer(info.Env(),
                      run_length::rebuildFrame(imageLayoutOf(info[0]), spanOf<uint8_t>(info[1]),
                                               spanOf<uint8_t>(info[2]), uint32Of(info[3])));
}

const Exports runLengthExports{{"packBitsContentBytes", packBitsContentBytes},
                               {"unwrapPackBits", unwrapPackBits},
                               {"rebuildPackBits", rebuildPackBits},
                               {"unwrapDicomRle", unwrapDicomRle},
                               {"rebuildDicomRle", rebuildDicomRle}};

}  // namespace
}  // namespace coldframe::binding
