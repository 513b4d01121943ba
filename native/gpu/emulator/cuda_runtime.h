// Replaces CUDA's header, so that the real kernels and their host code run on a CPU, under
// sanitizers. That tests their logic and their barriers, but not their speed or a card's caches.
//
// A block's threads are fibers (fibers.cpp), and blocks run one after another. Work on a stream
// is put off until something waits for it (runtime.cpp), so a missing wait gives wrong results.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#define CUDART_VERSION 13000

// The host's API follows.

enum cudaError_t {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInsufficientDriver = 35,
  cudaErrorNoDevice = 100,
  cudaErrorLaunchFailure = 719,
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum cudaMemPoolAttr { cudaMemPoolAttrReleaseThreshold };
constexpr unsigned cudaStreamNonBlocking = 1;
constexpr unsigned cudaHostAllocDefault = 0;
constexpr unsigned cudaHostRegisterDefault = 0;
constexpr unsigned cudaEventBlockingSync = 1;
constexpr unsigned cudaEventDisableTiming = 2;

using cudaStream_t = struct EmulatedStream*;
using cudaEvent_t = struct EmulatedEvent*;
using cudaMemPool_t = struct EmulatedPool*;

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
};

struct cudaDeviceProp {
  char name[256];
  int major;
  int minor;
};

struct cudaLaunchConfig_t {
  dim3 gridDim;
  dim3 blockDim;
  cudaStream_t stream;
};

const char* cudaGetErrorString(cudaError_t status);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaMallocAsync(void** memory, size_t bytes, cudaStream_t stream);
cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream);
cudaError_t cudaHostAlloc(void** memory, size_t bytes, unsigned flags);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaHostRegister(void* memory, size_t bytes, unsigned flags);
cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes, cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventDestroy(cudaEvent_t event);

namespace emulator {

constexpr unsigned kWarpLanes = 32;
constexpr unsigned kMaxBlockThreads = 1024;

cudaError_t launch(const cudaLaunchConfig_t& configuration, const std::function<void()>& thread);
void runGrid(dim3 blocks, unsigned threads, const std::function<void()>& thread);

enum class Collective { Ballot, Match, Shuffle, Barrier };

/// Waits for the whole warp, and returns the value that each lane brought.
const uint32_t* exchangeInWarp(unsigned mask, Collective collective, uint32_t value);
void syncBlock();

}  // namespace emulator

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* configuration,
                               void (*kernel)(Parameters...), Arguments... arguments) {
  return emulator::launch(*configuration, [=] { kernel(arguments...); });
}

// The device's API follows.

#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __shared__ static

inline dim3 threadIdx;
inline dim3 blockIdx;
inline dim3 blockDim;
inline dim3 gridDim;

struct alignas(16) int4 {
  int x, y, z, w;
};

inline int __popc(unsigned value) { return __builtin_popcount(value); }
inline float __fdividef(float dividend, float divisor) { return dividend * (1 / divisor); }

template <class T>
T __ldg(const T* source) {
  return *source;
}

template <class T>
T atomicAdd(T* target, T amount) {
  const T before = *target;
  *target += amount;
  return before;
}

inline void __syncthreads() { emulator::syncBlock(); }
inline void __syncwarp(unsigned mask = UINT32_MAX) {
  emulator::exchangeInWarp(mask, emulator::Collective::Barrier, 0);
}

namespace emulator {

inline unsigned lane() { return threadIdx.x % kWarpLanes; }

/// Returns a mask with a bit for each lane whose value is `wanted`.
uint32_t lanesWith(const uint32_t* values, uint32_t wanted);

/// A lane outside the warp gives the caller its own value.
template <class T>
T shuffle(unsigned mask, T value, unsigned from) {
  static_assert(sizeof(T) == sizeof(uint32_t));
  const uint32_t* values =
      exchangeInWarp(mask, Collective::Shuffle, __builtin_bit_cast(uint32_t, value));
  return from < kWarpLanes ? __builtin_bit_cast(T, values[from]) : value;
}

}  // namespace emulator

inline unsigned __ballot_sync(unsigned mask, bool vote) {
  return emulator::lanesWith(
      emulator::exchangeInWarp(mask, emulator::Collective::Ballot, vote ? 1 : 0), 1);
}
inline unsigned __match_any_sync(unsigned mask, uint32_t value) {
  return emulator::lanesWith(emulator::exchangeInWarp(mask, emulator::Collective::Match, value),
                             value);
}

template <class T>
T __shfl_sync(unsigned mask, T value, unsigned from) {
  return emulator::shuffle(mask, value, from % emulator::kWarpLanes);
}
template <class T>
T __shfl_up_sync(unsigned mask, T value, unsigned distance) {
  return emulator::shuffle(mask, value, emulator::lane() - distance);
}
template <class T>
T __shfl_down_sync(unsigned mask, T value, unsigned distance) {
  return emulator::shuffle(mask, value, emulator::lane() + distance);
}
template <class T>
T __shfl_xor_sync(unsigned mask, T value, unsigned bits) {
  return emulator::shuffle(mask, value, emulator::lane() ^ bits);
}
