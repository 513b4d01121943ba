#include "gpu/device.h"

#include "testing/test.h"

namespace coldframe::test {
namespace {

TEST_CASE("the self-test passes") {
  gpu::Device device;
  REQUIRE(!throws<gpu::DeviceError>([&] { device.testSelf(); }));
}

TEST_CASE("a device that failed is not used again") {
  gpu::Device device({.deviceBytes = 1024});
  device.runAlone([](gpu::Queue& queue) { queue.allocate<uint8_t>(1024); });
  REQUIRE_THROWS_AS(device.runAlone([](gpu::Queue& queue) { queue.allocate<uint8_t>(1025); }),
                    gpu::DeviceError);
  REQUIRE_THROWS_AS(device.runAlone([](gpu::Queue& /*queue*/) {}), gpu::DeviceError);
}

}  // namespace
}  // namespace coldframe::test
