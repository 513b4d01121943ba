#include "faults.h"

#include "cuda/gpx.h"
#include "test/gpx_samples.h"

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
  CHECK(output == source);
  return shim::callCount(shim::kAnyCall);
}

constexpr gpu::Limits kLittlePinned{.queues = 1, .pinnedBytes = 1 << 20};

TEST(aFailureOfAnyCallIsReportedAndLeaksNothing) {
  shim::planFault("", 0);
  const size_t calls = roundTrip(kLittlePinned, 1);
  CHECK(calls > 50);
  for (size_t spared = 0; spared < calls; ++spared) {
    shim::planFault(shim::kAnyCall, spared);
    CHECK_THROWS(gpu::DeviceError, roundTrip(kLittlePinned, 1));
    CHECK(shim::heldBytes() == 0);
  }
}

TEST(tilesShareLaunchesAndMemoryStaysBounded) {
  constexpr gpu::Limits kLimits{.queues = 2, .batchTiles = 2, .deviceBytes = 20 << 20};
  shim::planFault("", 0);
  roundTrip(kLimits, 1);
  const size_t launchesPerBatch = shim::callCount("cudaLaunchKernelEx");
  shim::planFault("", 0);
  roundTrip(kLimits, 8);
  CHECK(shim::callCount("cudaLaunchKernelEx") == 4 * launchesPerBatch);
  // More than one queue's share shows that batches were under way together.
  CHECK(shim::peakDeviceBytes() > kLimits.deviceBytes);
  CHECK(shim::peakDeviceBytes() <= kLimits.queues * kLimits.deviceBytes);
}

TEST(aBatchPastItsShareIsRefused) {
  shim::planFault("", 0);
  CHECK_THROWS(gpu::DeviceError, roundTrip({.deviceBytes = 1 << 20}, 1));
  CHECK_THROWS(gpu::DeviceError, roundTrip({.pinnedBytes = 1 << 10}, 1));
}

}  // namespace
}  // namespace coldframe::test
