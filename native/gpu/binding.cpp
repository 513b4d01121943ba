#include "gpu/binding.h"

#include "binding/binding.h"

namespace coldframe::binding {
namespace {

thread_local std::unique_ptr<gpu::Device> opened;

/// Returns the card's name once it has passed the self-test.
Napi::Value openDevice(const Napi::CallbackInfo& info) {
  auto device = std::make_unique<gpu::Device>();
  device->testSelf();
  opened = std::move(device);
  return Napi::String::New(info.Env(), opened->name());
}

const Exports deviceExports{{"openDevice", openDevice}};

}  // namespace

gpu::Device& openedDevice() {
  requireArgument(opened != nullptr, "this thread has not opened the GPU");
  return *opened;
}

}  // namespace coldframe::binding
