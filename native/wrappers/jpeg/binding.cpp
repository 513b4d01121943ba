#include "wrappers/image_binding.h"
#include "wrappers/jpeg/jpeg.h"

namespace coldframe::binding {
namespace {

template <jpeg::Process kProcess>
Napi::Value unwrapJpeg(const Napi::CallbackInfo& info) {
  return copyToBuffer(info.Env(), jpeg::unwrap(kProcess, imageLayoutOf(info[0]),
                                               spanOf<uint8_t>(info[1]), spanOf<uint8_t>(info[2])));
}

template <jpeg::Process kProcess>
Napi::Value rebuildJpeg(const Napi::CallbackInfo& info) {
  return copyToBuffer(info.Env(),
                      jpeg::rebuild(kProcess, imageLayoutOf(info[0]), spanOf<uint8_t>(info[1]),
                                    spanOf<uint8_t>(info[2]), uint32Of(info[3])));
}

const Exports jpegExports{{"unwrapJpegLossless", unwrapJpeg<jpeg::Process::kLossless>},
                          {"rebuildJpegLossless", rebuildJpeg<jpeg::Process::kLossless>},
                          {"unwrapJpegLs", unwrapJpeg<jpeg::Process::kLs>},
                          {"rebuildJpegLs", rebuildJpeg<jpeg::Process::kLs>}};

}  // namespace
}  // namespace coldframe::binding
