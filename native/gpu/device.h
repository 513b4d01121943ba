// One thread owns the GPU, and keeps several batches of tiles under way on it.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gpu/queue.h"

namespace coldframe::gpu {

/// A batch is the work on a few tiles. It is cut into stages wherever the host needs an answer from
/// the device.
class Batch {
 public:
  virtual ~Batch() = default;
  /// Queues the next stage and returns true, or takes the last results and returns false. Whatever
  /// an earlier call queued has finished.
  virtual bool advance(Queue& queue) = 0;
};

struct Limits {
  /// This many batches are under way at once: one being staged, one in its kernels, and one being
  /// collected.
  size_t queues = 3;
  size_t batchTiles = 16;
  size_t batchBytes = size_t{64} << 20;
  /// These two limits apply to each queue.
  size_t deviceBytes = size_t{512} << 20;
  size_t pinnedBytes = size_t{256} << 20;
};

/// Any method may throw DeviceError. After that, the device cannot be used again.
class Device {
 public:
  explicit Device(const Limits& limits = {});
  ~Device();

  const std::string& name() const { return name_; }

  /// Runs every codec's `SelfTest`.
  void testSelf();

  /// Cuts the tiles into batches, by their `sourceBytes()`, and runs a `TileBatch` on each.
  template <class TileBatch, class Tile>
  void run(std::span<Tile> tiles) {
    runBatches([&]() -> std::unique_ptr<Batch> {
      size_t count = 0;
      for (size_t bytes = 0; count < tiles.size() && count < limits_.batchTiles; ++count) {
        bytes += tiles[count].sourceBytes();
        if (count > 0 && bytes > limits_.batchBytes) break;
      }
      const std::span<Tile> taken = tiles.first(count);
      tiles = tiles.subspan(count);
      return taken.empty() ? nullptr : std::make_unique<TileBatch>(taken);
    });
  }

  /// Runs host code that waits for each kernel. The queue is released when `work` returns.
  void runAlone(const std::function<void(Queue&)>& work);

  /// See `Queue::timeKernels`.
  void timeKernels(double* seconds);

 private:
  void runBatches(const std::function<std::unique_ptr<Batch>()>& nextBatch);
  void retireOnFailure(const std::function<void()>& work);

  Limits limits_;
  std::string name_;
  cudaMemPool_t pool_ = nullptr;
  std::vector<std::unique_ptr<Queue>> queues_;
};

/// Each codec defines one at namespace scope. `agrees` codes a little data on both the GPU and the
/// CPU, in both directions, and returns whether all the bytes were the same.
struct SelfTest {
  SelfTest(const char* codec, bool (*agrees)(Device&)) noexcept;
};

}  // namespace coldframe::gpu
