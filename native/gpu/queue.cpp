#include "gpu/queue.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "common/portability.h"

namespace coldframe::gpu {
namespace {

constexpr size_t kAlignment = 16;
constexpr size_t kPinnedBlockBytes = 32 << 20;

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
  for (cudaEvent_t mark : marks_) (void)cudaEventDestroy(mark);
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

void* Queue::uploadBytes(const void* source, size_t bytes) {
  void* onDevice = allocateBytes(bytes);
  if (bytes == 0) return onDevice;
  void* staged = std::memcpy(pin(bytes), source, bytes);
  check(cudaMemcpyAsync(onDevice, staged, bytes, cudaMemcpyHostToDevice, stream_),
        "copying to the GPU");
  return onDevice;
}

const void* Queue::downloadBytes(const void* onDevice, size_t bytes) {
  void* staged = pin(bytes);
  if (bytes == 0) return staged;
  check(cudaMemcpyAsync(staged, onDevice, bytes, cudaMemcpyDeviceToHost, stream_),
        "copying from the GPU");
  return staged;
}

void Queue::markTime() {
  if (kernelSeconds_ == nullptr) return;
  cudaEvent_t mark = nullptr;
  check(cudaEventCreate(&mark), "creating a timer");
  marks_.push_back(mark);
  check(cudaEventRecord(mark, stream_), "starting a timer");
}

void Queue::wait() {
  check(cudaStreamSynchronize(stream_), "running a batch");
  for (size_t start = 0; start < marks_.size(); start += 2) {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, marks_[start], marks_[start + 1]), "reading a timer");
    *kernelSeconds_ += milliseconds / 1000;
  }
  while (!marks_.empty()) {
    cudaEvent_t mark = marks_.back();
    marks_.pop_back();
    check(cudaEventDestroy(mark), "destroying a timer");
  }
}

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
