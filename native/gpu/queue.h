// A queue is a CUDA stream, with the device memory and pinned memory of the work that is on it.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

namespace coldframe::gpu {

/// The device cannot do the work. The CPU still can.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

void check(cudaError_t status, const char* action);

/// Queued work is complete only once `wait` returns. Memory is valid until `release`.
class Queue {
 public:
  Queue(size_t deviceLimit, size_t pinnedLimit);
  ~Queue();
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  /// Allocates device memory, aligned and padded to 16 bytes.
  template <class T>
  T* allocate(size_t count) {
    return static_cast<T*>(allocateBytes(count * sizeof(T)));
  }

  template <class T>
  T* allocateZeroed(size_t count) {
    T* memory = allocate<T>(count);
    check(cudaMemsetAsync(memory, 0, count * sizeof(T), stream_), "clearing memory");
    return memory;
  }

  /// Returns a copy on the device of a few values, such as jobs. The caller may change them at
  /// once.
  template <class T>
  T* upload(const T* values, size_t count) {
    return static_cast<T*>(uploadBytes(values, count * sizeof(T)));
  }

  template <class Container>
  auto* upload(const Container& values) {
    return upload(values.data(), values.size());
  }

  /// Returns a copy on the device of an array in a slot. It is copied from where it lies, with the
  /// padding that follows it.
  template <class T>
  T* uploadFromSlot(std::span<T> values) {
    return static_cast<T*>(uploadPinned(values.data(), values.size_bytes()));
  }

  /// Fills part of a slot, by the next `wait`.
  template <class T>
  void downloadToSlot(std::span<T> target, const std::type_identity_t<T>* onDevice) {
    downloadPinned(target.data(), onDevice, target.size_bytes());
  }

  /// Returns pinned memory that holds the values after the next `wait`.
  template <class T>
  std::span<const T> download(const T* onDevice, size_t count) {
    return {static_cast<const T*>(downloadBytes(onDevice, count * sizeof(T))), count};
  }

  /// `threads` is a multiple of 32. An empty grid does nothing.
  template <class... Parameters>
  void launch(void (*kernel)(Parameters...), dim3 blocks, unsigned threads,
              std::type_identity_t<Parameters>... arguments) {
    if (blocks.x == 0 || blocks.y == 0) return;
    cudaLaunchConfig_t configuration{};
    configuration.gridDim = blocks;
    configuration.blockDim = dim3(threads);
    configuration.stream = stream_;
    check(cudaLaunchKernelEx(&configuration, kernel, arguments...), "starting a kernel");
  }

  /// The thread sleeps meanwhile.
  void wait();
  /// Waits, and gives back all memory for the next batch.
  void release();
  /// Lets the copies of a batch that failed come to an end, as they write to its slots.
  void abandon() noexcept;

  size_t deviceBytes() const { return deviceBytes_; }

 private:
  struct PinnedBlock {
    uint8_t* start;
    size_t size;
    size_t used;
  };

  void* allocateBytes(size_t bytes);
  void* pin(size_t bytes);
  void* uploadBytes(const void* source, size_t bytes);
  const void* downloadBytes(const void* onDevice, size_t bytes);
  void* uploadPinned(const void* source, size_t bytes);
  void downloadPinned(void* target, const void* onDevice, size_t bytes);

  cudaStream_t stream_ = nullptr;
  cudaEvent_t drained_ = nullptr;
  size_t deviceLimit_;
  size_t deviceBytes_ = 0;
  std::vector<void*> allocations_;
  /// Pinning is slow, so these are kept from batch to batch.
  std::vector<PinnedBlock> pinned_;
  size_t pinnedLeft_;
};

}  // namespace coldframe::gpu
