// Emulates the CUDA runtime. Its memory comes from the heap, so that ASan guards each allocation.
#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "cuda_runtime.h"
#include "gpu/emulator/environment.h"
#include "gpu/emulator/faults.h"

struct EmulatedStream {
  std::vector<std::function<void()>> waiting;
};

struct EmulatedEvent {
  cudaStream_t stream = nullptr;
};

namespace emulator {
namespace {

/// Fresh device memory holds this, not zeros.
constexpr int kJunk = 0xa5;
/// Damage to a length or a flag would not be silent.
constexpr size_t kSmallestDamagedBytes = 512;

/// Guards the records of memory and of calls. Each stream belongs to one thread.
std::mutex records;

class Memory {
 public:
  void* allocate(size_t bytes) { return adopt(std::malloc(bytes), bytes); }

  void* adopt(void* start, size_t bytes) {
    const std::scoped_lock lock(records);
    sizes_[static_cast<const char*>(start)] = bytes;
    held += bytes;
    peak = std::max(peak, held);
    return start;
  }

  void release(void* start) {
    const std::scoped_lock lock(records);
    held -= sizes_.extract(static_cast<const char*>(start)).mapped();
    std::free(start);
  }

  bool contains(const void* first, size_t bytes) const {
    const std::scoped_lock lock(records);
    auto block = sizes_.upper_bound(static_cast<const char*>(first));
    if (block == sizes_.begin()) return false;
    --block;
    return static_cast<const char*>(first) + bytes <= block->first + block->second;
  }

  size_t held = 0;
  size_t peak = 0;

 private:
  std::map<const char*, size_t> sizes_;
};

thread_local int chosenCard = 0;
Memory device;
Memory pinned;
std::map<std::string, size_t> counts;
std::pair<std::string, size_t> fault{environment().faultAtStart, 0};

/// Counts a call, and returns whether it is struck by a fault that lasts once it has begun.
bool suffers(const char* lastingFault) {
  const std::scoped_lock lock(records);
  return ++counts[lastingFault] > fault.second && fault.first == lastingFault;
}

bool fails(const char* call) {
  const std::scoped_lock lock(records);
  ++counts[call];
  ++counts[kAnyCall];
  return (fault.first == call || fault.first == kAnyCall) &&
         counts[fault.first] == fault.second + 1;
}

/// Does `work` unless this is the call that was planned to fail.
cudaError_t attempt(
    const char* call, const std::function<void()>& work = [] {},
    cudaError_t error = cudaErrorLaunchFailure) {
  if (fails(call)) return error;
  work();
  return cudaSuccess;
}

cudaError_t enqueue(const char* call, cudaStream_t stream, const std::function<void()>& work) {
  return attempt(call, [&] { stream->waiting.push_back(work); });
}

void drain(cudaStream_t stream) {
  for (const auto& work : std::exchange(stream->waiting, {})) work();
}

}  // namespace

void planFault(const std::string& call, size_t spared) {
  const std::scoped_lock lock(records);
  fault = {call, spared};
  counts.clear();
  device.peak = device.held;
}

size_t callCount(const std::string& call) { return counts[call]; }
size_t peakDeviceBytes() { return device.peak; }
size_t heldBytes() { return device.held + pinned.held; }

cudaError_t launch(const cudaLaunchConfig_t& configuration, const std::function<void()>& thread) {
  const dim3 blocks = configuration.gridDim;
  const unsigned threads = configuration.blockDim.x;
  if (blocks.x == 0 || blocks.y == 0 || blocks.y > UINT16_MAX || threads == 0 ||
      threads > kMaxBlockThreads || threads % kWarpLanes != 0) {
    return cudaErrorInvalidValue;
  }
  return enqueue("cudaLaunchKernelEx", configuration.stream,
                 [=] { runGrid(blocks, threads, thread); });
}

}  // namespace emulator

using namespace emulator;

const char* cudaGetErrorString(cudaError_t status) {
  if (status == cudaErrorMemoryAllocation) return "out of memory";
  return status == cudaErrorInvalidValue ? "invalid argument" : "unspecified launch failure";
}

cudaError_t cudaGetDeviceCount(int* count) {
  return attempt(
      __func__, [=] { *count = environment().cards; }, cudaErrorInsufficientDriver);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  return attempt(__func__, [=] { *properties = {"Emulated GPU", 7, 5}; });
}

cudaError_t cudaSetDevice(int device) {
  chosenCard = device;
  return attempt(__func__);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* /*pool*/, int /*device*/) {
  return attempt(__func__);
}
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*pool*/, cudaMemPoolAttr /*attribute*/,
                                    void* /*value*/) {
  return attempt(__func__);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return attempt(__func__, [=] { *stream = new EmulatedStream; });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  drain(stream);
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  drain(stream);
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaMallocAsync(void** memory, size_t bytes, cudaStream_t /*stream*/) {
  return attempt(
      __func__, [=] { *memory = std::memset(device.allocate(bytes), kJunk, bytes); },
      cudaErrorMemoryAllocation);
}

cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) {
  if (stream->waiting.empty()) {
    device.release(memory);
  } else {
    stream->waiting.emplace_back([=] { device.release(memory); });
  }
  return attempt(__func__);
}

cudaError_t cudaHostAlloc(void** memory, size_t bytes, unsigned /*flags*/) {
  return attempt(
      __func__, [=] { *memory = pinned.allocate(bytes); }, cudaErrorMemoryAllocation);
}

cudaError_t cudaFreeHost(void* memory) {
  pinned.release(memory);
  return cudaSuccess;
}

// A card's process calls this once it has passed the self-test.
cudaError_t cudaHostRegister(void* memory, size_t bytes, unsigned /*flags*/) {
  pinned.adopt(memory, bytes);
  if (chosenCard == environment().faultyCard) planFault(environment().faultAtWork, 0);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes, cudaStream_t stream) {
  if (!device.contains(memory, bytes)) return cudaErrorInvalidValue;
  return enqueue(__func__, stream, [=] { std::memset(memory, value, bytes); });
}

// CUDA would take memory that is not pinned, but would not overlap the copy with anything.
cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  const bool down = kind == cudaMemcpyDeviceToHost;
  if (!device.contains(down ? source : target, bytes) ||
      !pinned.contains(down ? target : source, bytes)) {
    return cudaErrorInvalidValue;
  }
  const bool damaged = down && suffers(kSilentDamage);
  return enqueue(__func__, stream, [=] {
    std::memcpy(target, source, bytes);
    if (damaged && bytes >= kSmallestDamagedBytes) static_cast<uint8_t*>(target)[bytes / 2] ^= 1;
  });
}

// CUDA would take an event that spins, but the job needs that core.
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  if ((flags & cudaEventBlockingSync) == 0) return cudaErrorInvalidValue;
  return attempt(__func__, [=] { *event = new EmulatedEvent; });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return attempt(__func__, [=] { event->stream = stream; });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  if (suffers(kCrash)) std::raise(SIGSEGV);
  while (suffers(kHang)) std::this_thread::sleep_for(std::chrono::hours(1));
  return attempt(__func__, [=] { drain(event->stream); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}
