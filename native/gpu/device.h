// Runs slots on one card. Each queue has a thread, which takes the slots that wait as its next
// batch. So while one batch is in its kernels, the others are being copied.
#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "gpu/codec.h"

namespace coldframe::gpu {

struct Limits {
  size_t queues = 3;
  /// The other limits apply to each queue.
  size_t batchSlots = 16;
  size_t deviceBytes = offload::kMostCardBytes;
  /// This is for jobs and short answers. Slots are pinned already.
  size_t pinnedBytes = size_t{32} << 20;
};

/// A job keeps at most this many blocks on one card.
constexpr size_t kBlocksInFlight = 32;

/// Returns how many warps work at once when the card is full of such slots.
size_t warpsInFlight(const offload::Needs& needs, const Limits& limits = {});

/// Once a batch has failed, every later one fails with the same error.
class Device {
 public:
  /// Is called on a queue's thread, with no error if the slot's results are in it.
  using Done = std::function<void(std::exception_ptr error)>;

  /// It also becomes the calling thread's card.
  explicit Device(int card = 0, const Limits& limits = {});
  /// Waits for the slots that were submitted.
  ~Device();

  void submit(Slot slot, Done done);
  /// Submits the slots together, and waits for them. It may throw DeviceError.
  void run(Batch slots);

 private:
  struct Submitted {
    Slot slot;
    Done done;
  };

  void serve(Queue& queue);
  std::vector<Submitted> nextBatch();
  std::exception_ptr attempt(Queue& queue, const std::vector<Submitted>& batch);

  int card_;
  Limits limits_;
  std::deque<Queue> queues_;
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<Submitted> waiting_;
  std::exception_ptr failure_;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace coldframe::gpu
