#include "gpu/emulator/faults.h"

#include "codecs/gpx/cuda/codec.h"
#include "codecs/gpx/test/samples.h"
#include "testing/test.h"

namespace coldframe::test {
namespace {

/// Encodes and recovers some tiles, and returns how many CUDA calls that took.
size_t roundTrip(const gpu::Limits& limits, size_t tileCount) {
  Random random(1);
  const Buffer source = mixedWords(random, 40);
  Buffer frame(gpx::maxFrameBytes(source.size()));
  Buffer output(source.size());
  gpu::Device device(limits);
  std::vector<gpu::GpxEncodeTile> encodes(tileCount, {source, {}, frame});
  gpu::encodeGpx(device, encodes);
  std::vector<gpu::GpxDecodeTile> decodes(
      tileCount, {Bytes(frame).first(encodes[0].result.frameBytes), output});
  gpu::decodeGpx(device, decodes);
  REQUIRE(output == source);
  return emulator::callCount(emulator::kAnyCall);
}

constexpr gpu::Limits kLittlePinned{.queues = 1, .pinnedBytes = 1 << 20};

TEST_CASE("a failure of any call is reported and leaks nothing") {
  emulator::planFault("", 0);
  const size_t calls = roundTrip(kLittlePinned, 1);
  REQUIRE(calls > 50);
  for (size_t spared = 0; spared < calls; ++spared) {
    emulator::planFault(emulator::kAnyCall, spared);
    REQUIRE_THROWS_AS(roundTrip(kLittlePinned, 1), gpu::DeviceError);
    REQUIRE(emulator::heldBytes() == 0);
  }
}

TEST_CASE("tiles share launches and memory stays bounded") {
  constexpr gpu::Limits kLimits{.queues = 2, .batchTiles = 2, .deviceBytes = 20 << 20};
  emulator::planFault("", 0);
  roundTrip(kLimits, 1);
  const size_t launchesPerBatch = emulator::callCount("cudaLaunchKernelEx");
  emulator::planFault("", 0);
  roundTrip(kLimits, 8);
  REQUIRE(emulator::callCount("cudaLaunchKernelEx") == 4 * launchesPerBatch);
  // More than one queue's share shows that batches were under way together.
  REQUIRE(emulator::peakDeviceBytes() > kLimits.deviceBytes);
  REQUIRE(emulator::peakDeviceBytes() <= kLimits.queues * kLimits.deviceBytes);
}

TEST_CASE("a batch past its share is refused") {
  emulator::planFault("", 0);
  REQUIRE_THROWS_AS(roundTrip({.deviceBytes = 1 << 20}, 1), gpu::DeviceError);
  REQUIRE_THROWS_AS(roundTrip({.pinnedBytes = 1 << 10}, 1), gpu::DeviceError);
}

}  // namespace
}  // namespace coldframe::test
