#include "gpu/device.h"

#include <utility>

#include "gpu/card.h"
#include "gpu/comparison.h"
#include "testing/test.h"

namespace coldframe::test {
namespace {

TEST_CASE("the self-test passes") {
  gpu::Device device;
  REQUIRE(!throws<gpu::DeviceError>([&] { gpu::testSelf(device); }));
}

TEST_CASE("a device that failed is not used again") {
  gpu::Device device;
  const gpu::PinnedMemory space(gpu::spaceFor(4096));
  const gpu::Slot slot = gpu::codecs().front().typical(4096)->stageEncoding(space.bytes());
  const auto fails = [&] { return throws<gpu::DeviceError>([&] { device.run({&slot, 1}); }); };
  REQUIRE(!fails());
  const size_t declared = std::exchange(slot.header().needs.cardBytes, 1);
  REQUIRE(fails());
  slot.header().needs.cardBytes = declared;
  REQUIRE(fails());
}

TEST_CASE("a full card has at least 512 warps in flight, in every codec and each way") {
  constexpr size_t kBlockBytes = 8 << 20;
  const gpu::PinnedMemory space(gpu::spaceFor(kBlockBytes));
  for (const gpu::Codec& codec : gpu::codecs()) {
    const auto block = codec.typical(kBlockBytes);
    const auto warpsOf = [](gpu::Slot slot) { return gpu::warpsInFlight(slot.header().needs); };
    REQUIRE(warpsOf(block->stageEncoding(space.bytes())) >= 512);
    REQUIRE(warpsOf(block->stageDecoding(block->encode(), space.bytes())) >= 512);
  }
}

}  // namespace
}  // namespace coldframe::test
