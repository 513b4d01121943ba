#include "gpu/device.h"

#include <utility>

namespace coldframe::gpu {
namespace {

/// This is compute capability 7.5, or Turing.
constexpr int kOldestCapability = 75;

std::vector<std::pair<const char*, bool (*)(Device&)>>& selfTests() {
  static std::vector<std::pair<const char*, bool (*)(Device&)>> tests;
  return tests;
}

/// Selects the first card and returns its name. `CUDA_VISIBLE_DEVICES` chooses another.
std::string selectCard() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw DeviceError("no NVIDIA driver was found that supports CUDA " +
                      std::to_string(CUDART_VERSION / 1000));
  }
  if (status == cudaErrorNoDevice) throw DeviceError("no NVIDIA GPU was found");
  check(status, "looking for a GPU");

  cudaDeviceProp card{};
  check(cudaGetDeviceProperties(&card, 0), "reading the GPU's properties");
  if (card.major * 10 + card.minor < kOldestCapability) {
    throw DeviceError(std::string(card.name) + " is older than compute capability 7.5");
  }
  check(cudaSetDevice(0), "choosing the GPU");
  return card.name;
}

}  // namespace

SelfTest::SelfTest(const char* codec, bool (*agrees)(Device&)) noexcept {
  selfTests().emplace_back(codec, agrees);
}

Device::Device(const Limits& limits) : limits_(limits), name_(selectCard()) {
  // By default CUDA returns freed memory to the driver at every wait, only to ask for it again.
  uint64_t kept = limits.queues * limits.deviceBytes;
  check(cudaDeviceGetDefaultMemPool(&pool_, 0), "finding the memory pool");
  check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &kept),
        "sizing the memory pool");
  for (size_t index = 0; index < limits.queues; ++index) {
    queues_.push_back(std::make_unique<Queue>(limits.deviceBytes, limits.pinnedBytes));
  }
}

// The pool outlives its queues, and a window that stays open should not hold on to the card's
// memory.
Device::~Device() {
  queues_.clear();
  (void)cudaMemPoolTrimTo(pool_, 0);
}

void Device::testSelf() {
  for (const auto& [codec, agrees] : selfTests()) {
    if (!agrees(*this))
      throw DeviceError(name_ + " failed the self-test of the " + codec + " codec");
  }
}

void Device::timeKernels(double* seconds) {
  for (const auto& queue : queues_) queue->timeKernels(seconds);
}

void Device::retireOnFailure(const std::function<void()>& work) {
  if (queues_.empty()) throw DeviceError("the GPU has already failed");
  try {
    work();
  } catch (const DeviceError&) {
    queues_.clear();
    throw;
  } catch (...) {
    for (const auto& queue : queues_) queue->release();
    throw;
  }
}

void Device::runAlone(const std::function<void(Queue&)>& work) {
  retireOnFailure([&] {
    work(*queues_.front());
    queues_.front()->release();
  });
}

void Device::runBatches(const std::function<std::unique_ptr<Batch>()>& nextBatch) {
  std::vector<std::unique_ptr<Batch>> underWay(queues_.size());
  retireOnFailure([&] {
    // While the host works on one queue's batch, the others are copying or in their kernels.
    for (bool busy = true; busy;) {
      busy = false;
      for (size_t index = 0; index < queues_.size(); ++index) {
        Queue& queue = *queues_[index];
        std::unique_ptr<Batch>& batch = underWay[index];
        if (batch) {
          queue.wait();
        } else {
          batch = nextBatch();
        }
        while (batch && !batch->advance(queue)) {
          queue.release();
          batch = nextBatch();
        }
        busy = busy || batch != nullptr;
      }
    }
  });
}

}  // namespace coldframe::gpu
