#include "gpu/queue.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "common/portability.h"

namespace coldframe::gpu {
namespace {

constexpr size_t kAlignment = 16;
constexpr size_t kPinnedBlockBytes = 1 << 20;

size_t padded(size_t bytes) {
  return std::max<size_t>(divideRoundingUp(bytes, kAlignment), 1) * kAlignment;
}

}  // namespace

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  throw DeviceError(std::string("CUDA failed while ") + action + ": " + cudaGetErrorString(status));
}

Queue::Queue(size_t deviceLimit, size_t pinnedLimit)
    : deviceLimit_(deviceLimit), pinnedLeft_(pinnedLimit) {
  check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "creating a stream");
}

// Errors are ignored here. They can do no more harm, and usually repeat one that was already
// reported.
Queue::~Queue() {
  for (void* memory : allocations_) (void)cudaFreeAsync(memory, stream_);
  (void)cudaStreamSynchronize(stream_);
  if (drained_ != nullptr) (void)cudaEventDestroy(drained_);
  for (const PinnedBlock& block : pinned_) (void)cudaFreeHost(block.start);
  (void)cudaStreamDestroy(stream_);
}

void* Queue::allocateBytes(size_t bytes) {
  bytes = padded(bytes);
  if (bytes > deviceLimit_ - deviceBytes_)
    throw DeviceError("a batch needs more GPU memory than its share");
  void* memory = nullptr;
  check(cudaMallocAsync(&memory, bytes, stream_), "allocating GPU memory");
  allocations_.push_back(memory);
  deviceBytes_ += bytes;
  return memory;
}

void* Queue::pin(size_t bytes) {
  bytes = padded(bytes);
  auto block = std::find_if(pinned_.begin(), pinned_.end(), [bytes](const PinnedBlock& each) {
    return bytes <= each.size - each.used;
  });
  if (block == pinned_.end()) {
    const size_t size = std::max(bytes, std::min(kPinnedBlockBytes, pinnedLeft_));
    if (size > pinnedLeft_) throw DeviceError("a batch needs more pinned memory than its share");
    void* start = nullptr;
    check(cudaHostAlloc(&start, size, cudaHostAllocDefault), "pinning memory");
    pinnedLeft_ -= size;
    block = pinned_.insert(pinned_.end(), {static_cast<uint8_t*>(start), size, 0});
  }
  block->used += bytes;
  return block->start + block->used - bytes;
}

void* Queue::uploadPinned(const void* source, size_t bytes) {
  void* onDevice = allocateBytes(bytes);
  if (bytes == 0) return onDevice;
  check(cudaMemcpyAsync(onDevice, source, padded(bytes), cudaMemcpyHostToDevice, stream_),
        "copying to the GPU");
  return onDevice;
}

void Queue::downloadPinned(void* target, const void* onDevice, size_t bytes) {
  if (bytes == 0) return;
  check(cudaMemcpyAsync(target, onDevice, bytes, cudaMemcpyDeviceToHost, stream_),
        "copying from the GPU");
}

void* Queue::uploadBytes(const void* source, size_t bytes) {
  return uploadPinned(bytes == 0 ? source : std::memcpy(pin(bytes), source, bytes), bytes);
}

const void* Queue::downloadBytes(const void* onDevice, size_t bytes) {
  void* staged = pin(bytes);
  downloadPinned(staged, onDevice, bytes);
  return staged;
}

// Waiting for the stream itself would spin, and take a core from the job.
void Queue::wait() {
  if (drained_ == nullptr) {
    check(cudaEventCreateWithFlags(&drained_, cudaEventBlockingSync | cudaEventDisableTiming),
          "creating an event");
  }
  check(cudaEventRecord(drained_, stream_), "running a batch");
  check(cudaEventSynchronize(drained_), "running a batch");
}

void Queue::abandon() noexcept { (void)cudaStreamSynchronize(stream_); }

void Queue::release() {
  wait();
  while (!allocations_.empty()) {
    void* memory = allocations_.back();
    allocations_.pop_back();
    check(cudaFreeAsync(memory, stream_), "freeing GPU memory");
  }
  deviceBytes_ = 0;
  for (PinnedBlock& block : pinned_) block.used = 0;
}

}  // namespace coldframe::gpu
