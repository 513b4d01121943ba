#include "gpu/card.h"

#include <memory>

#include "gpu/queue.h"
#include "offload/slot.h"

namespace coldframe::gpu {

int countCards() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw DeviceError("no NVIDIA driver was found that supports CUDA " +
                      std::to_string(CUDART_VERSION / 1000));
  }
  if (status == cudaErrorNoDevice) throw DeviceError("no NVIDIA GPU was found");
  check(status, "looking for a GPU");
  return count;
}

std::string nameOfCard(int card) {
  constexpr int kTuring = 75;
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, card), "reading the GPU's properties");
  if (properties.major * 10 + properties.minor < kTuring)
    throw DeviceError(std::string(properties.name) + " is older than compute capability 7.5");
  return properties.name;
}

// Where the system refuses, the same copies still work, through the driver's own buffer.
void pinForGood(MutableBytes memory) {
  (void)cudaHostRegister(memory.data(), memory.size(), cudaHostRegisterDefault);
}

PinnedMemory::PinnedMemory(size_t bytes) {
  size_t room = bytes + offload::kSlotAlignment;
  check(cudaHostAlloc(&allocation_, room, cudaHostAllocDefault), "pinning memory");
  void* start = allocation_;
  bytes_ = {static_cast<uint8_t*>(std::align(offload::kSlotAlignment, bytes, start, room)), bytes};
}

PinnedMemory::~PinnedMemory() { (void)cudaFreeHost(allocation_); }

}  // namespace coldframe::gpu
