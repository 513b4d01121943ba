#include "cuda/device.h"

#include "test/harness.h"

namespace coldframe::test {
namespace {

TEST(theSelfTestPasses) {
  gpu::Device device;
  CHECK(!throws<gpu::DeviceError>([&] { device.testSelf(); }));
}

TEST(aDeviceThatFailedIsNotUsedAgain) {
  gpu::Device device({.deviceBytes = 1024});
  device.runAlone([](gpu::Queue& queue) { queue.allocate<uint8_t>(1024); });
  CHECK_THROWS(gpu::DeviceError,
               device.runAlone([](gpu::Queue& queue) { queue.allocate<uint8_t>(1025); }));
  CHECK_THROWS(gpu::DeviceError, device.runAlone([](gpu::Queue& /*queue*/) {}));
}

}  // namespace
}  // namespace coldframe::test
