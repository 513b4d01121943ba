#include "gpu/device.h"

#include <algorithm>
#include <future>

namespace coldframe::gpu {
namespace {

using offload::Direction;
using offload::Kind;

void runOn(Queue& queue, Batch slots) {
  const Kind kind = slots.front().header().kind;
  const auto codec = std::find_if(codecs().begin(), codecs().end(), [&](const Codec& each) {
    return Kind(each.name, kind.direction) == kind;
  });
  if (codec == codecs().end()) throw DeviceError("the GPU's program is from another build");
  (kind.direction == Direction::Encode ? codec->encode : codec->decode)(queue, slots);

  size_t declared = 0;
  for (const Slot& slot : slots) declared += slot.header().needs.cardBytes;
  if (queue.deviceBytes() > declared)
    throw DeviceError("a batch took more GPU memory than its slots declared");
  queue.release();
}

}  // namespace

size_t warpsInFlight(const offload::Needs& needs, const Limits& limits) {
  const size_t batchSlots = std::min(limits.batchSlots, limits.deviceBytes / needs.cardBytes);
  return needs.warps * std::min(limits.queues * batchSlots, kBlocksInFlight);
}

Device::Device(int card, const Limits& limits) : card_(card), limits_(limits) {
  check(cudaSetDevice(card), "choosing the GPU");
  // By default CUDA returns freed memory to the driver at every wait, only to ask for it again.
  uint64_t kept = limits.queues * limits.deviceBytes;
  cudaMemPool_t pool = nullptr;
  check(cudaDeviceGetDefaultMemPool(&pool, card), "finding the memory pool");
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept),
        "sizing the memory pool");
  for (size_t index = 0; index < limits.queues; ++index)
    queues_.emplace_back(limits.deviceBytes, limits.pinnedBytes);
  for (Queue& queue : queues_) threads_.emplace_back([this, &queue] { serve(queue); });
}

Device::~Device() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  arrived_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void Device::submit(Slot slot, Done done) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_back({slot, std::move(done)});
  arrived_.notify_one();
}

void Device::run(Batch slots) {
  std::vector<std::future<std::exception_ptr>> errors;
  {
    const std::scoped_lock lock(mutex_);
    for (const Slot& slot : slots) {
      const auto ended = std::make_shared<std::promise<std::exception_ptr>>();
      errors.push_back(ended->get_future());
      waiting_.push_back({slot, [ended](std::exception_ptr error) { ended->set_value(error); }});
    }
  }
  arrived_.notify_all();
  for (auto& error : errors) error.wait();
  for (auto& error : errors) {
    if (const std::exception_ptr thrown = error.get()) std::rethrow_exception(thrown);
  }
}

/// Takes the oldest slot, and as many of its kind as fit. It returns none once the device closes.
std::vector<Device::Submitted> Device::nextBatch() {
  std::unique_lock lock(mutex_);
  arrived_.wait(lock, [&] { return closing_ || !waiting_.empty(); });
  std::vector<Submitted> batch;
  size_t bytes = 0;
  for (auto next = waiting_.begin(); next != waiting_.end() && batch.size() < limits_.batchSlots;) {
    const offload::Header& header = next->slot.header();
    if (batch.empty() || (header.kind == batch.front().slot.header().kind &&
                          bytes + header.needs.cardBytes <= limits_.deviceBytes)) {
      bytes += header.needs.cardBytes;
      batch.push_back(std::move(*next));
      next = waiting_.erase(next);
    } else {
      ++next;
    }
  }
  return batch;
}

std::exception_ptr Device::attempt(Queue& queue, const std::vector<Submitted>& batch) {
  if (const std::scoped_lock lock(mutex_); failure_) return failure_;
  try {
    std::vector<Slot> slots;
    for (const Submitted& each : batch) slots.push_back(each.slot);
    check(cudaSetDevice(card_), "choosing the GPU");
    runOn(queue, slots);
    return nullptr;
  } catch (...) {
    queue.abandon();
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
    return failure_;
  }
}

void Device::serve(Queue& queue) {
  for (auto batch = nextBatch(); !batch.empty(); batch = nextBatch()) {
    const std::exception_ptr error = attempt(queue, batch);
    for (const Submitted& each : batch) each.done(error);
  }
}

}  // namespace coldframe::gpu
