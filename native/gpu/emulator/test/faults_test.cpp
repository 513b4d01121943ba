#include "gpu/emulator/faults.h"

#include "codecs/gpx/cuda/codec.h"
#include "codecs/gpx/test/samples.h"
#include "gpu/comparison.h"
#include "testing/test.h"

namespace coldframe::test {
namespace {

/// Encodes and recovers some blocks, and returns how many CUDA calls that took.
size_t roundTrip(const gpu::Limits& limits, size_t blocks) {
  Random random(1);
  gpu::Specimens specimens;
  while (specimens.size() < blocks)
    specimens.push_back(gpu::gpxSpecimen(mixedWords(random, 40), {}));
  gpu::Device device(0, limits);
  REQUIRE(gpu::agreesWithCpu(device, specimens));
  return emulator::callCount(emulator::kAnyCall);
}

TEST_CASE("a failure of any call is reported and leaks nothing") {
  emulator::planFault("", 0);
  const size_t calls = roundTrip({.queues = 1}, 1);
  REQUIRE(calls > 50);
  for (size_t spared = 0; spared < calls; ++spared) {
    emulator::planFault(emulator::kAnyCall, spared);
    REQUIRE_THROWS_AS(roundTrip({.queues = 1}, 1), gpu::DeviceError);
    REQUIRE(emulator::heldBytes() == 0);
  }
}

TEST_CASE("slots share launches as far as their memory allows") {
  const auto launchesOf = [](const gpu::Limits& limits, size_t blocks) {
    emulator::planFault("", 0);
    roundTrip(limits, blocks);
    REQUIRE(emulator::peakDeviceBytes() <= limits.queues * limits.deviceBytes);
    return emulator::callCount("cudaLaunchKernelEx");
  };
  const size_t perBatch = launchesOf({}, 1);
  REQUIRE(launchesOf({.queues = 2, .batchSlots = 2}, 8) == 4 * perBatch);
  REQUIRE(launchesOf({.queues = 2}, 8) == perBatch);
  REQUIRE(launchesOf({.queues = 2, .deviceBytes = 10 << 20}, 8) > perBatch);
}

TEST_CASE("a batch past its share is refused") {
  emulator::planFault("", 0);
  REQUIRE_THROWS_AS(roundTrip({.deviceBytes = 1 << 20}, 1), gpu::DeviceError);
  REQUIRE_THROWS_AS(roundTrip({.pinnedBytes = 16}, 1), gpu::DeviceError);
}

/// One warp reads what another writes. Warps in step would get away without the barrier.
void passBetweenWarps(unsigned writer, bool hasBarrier, uint32_t* staleReads) {
  __shared__ int written;
  for (int round = 0; round < 16; ++round) {
    if (threadIdx.x / emulator::kWarpLanes == writer) written = round;
    __ballot_sync(UINT32_MAX, true);
    __ballot_sync(UINT32_MAX, true);
    if (hasBarrier) __syncthreads();
    if (written != round) ++*staleReads;
    __syncthreads();
  }
}

TEST_CASE("a missing barrier shows, whichever warp writes") {
  for (const unsigned writer : {0, 1}) {
    for (const bool hasBarrier : {true, false}) {
      uint32_t staleReads = 0;
      emulator::runGrid(1, 2 * emulator::kWarpLanes,
                        [&] { passBetweenWarps(writer, hasBarrier, &staleReads); });
      REQUIRE((staleReads == 0) == hasBarrier);
    }
  }
}

}  // namespace
}  // namespace coldframe::test
