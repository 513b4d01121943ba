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

  /// Returns a copy on the device. The caller may change `values` at once.
  template <class T>
  T* upload(const T* values, size_t count) {
    return static_cast<T*>(uploadBytes(values, count * sizeof(T)));
  }

  template <class Container>
  auto* upload(const Container& values) {
    return upload(values.data(), values.size());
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
    markTime();
    check(cudaLaunchKernelEx(&configuration, kernel, arguments...), "starting a kernel");
    markTime();
  }

  void wait();
  /// Waits, and gives back all memory for the next batch.
  void release();

  /// From now on, `wait` adds the time spent in kernels to `*seconds`. Benchmarks use this.
  void timeKernels(double* seconds) { kernelSeconds_ = seconds; }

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
  void markTime();

  cudaStream_t stream_ = nullptr;
  size_t deviceLimit_;
  size_t deviceBytes_ = 0;
  std::vector<void*> allocations_;
  /// Pinning is slow, so these are kept from batch to batch.
  std::vector<PinnedBlock> pinned_;
  size_t pinnedLeft_;
  double* kernelSeconds_ = nullptr;
  std::vector<cudaEvent_t> marks_;
};

}  // namespace coldframe::gpu
