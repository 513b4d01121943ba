// gpu_codecs_bench [BYTES]: times each codec, each way, on all the cores and on the first card.
#include <atomic>
#include <cstdio>
#include <deque>
#include <future>
#include <string>

#include "gpu/card.h"
#include "gpu/comparison.h"
#include "testing/benchmark.h"

namespace coldframe::bench {
namespace {

constexpr size_t kUsualBytes = size_t{2} << 30;

/// Each caller of `step` stands for one block that is under way, and has buffers of its own.
struct Caller {
  explicit Caller(size_t blockBytes) : space(gpu::spaceFor(blockBytes)), output(blockBytes) {}

  gpu::PinnedMemory space;
  ByteVector output;
};

struct Way {
  const char* name;
  std::function<void(Caller&)> onCpu;
  std::function<gpu::Slot(Caller&)> stage;
  std::function<void(Caller&, gpu::Slot)> finish;
};

class Timer {
 public:
  Timer(size_t blockBytes, size_t totalBytes)
      : blockBytes_(blockBytes), blocks_(std::max<size_t>(totalBytes / blockBytes, 1)) {
    while (callers_.size() < std::min(blocks_, std::max(cores(), gpu::kBlocksInFlight)))
      callers_.emplace_back(blockBytes);
  }

  static size_t cores() { return std::thread::hardware_concurrency(); }
  std::deque<Caller>& callers() { return callers_; }

  /// Returns GB/s, with up to `width` blocks under way.
  double rate(size_t width, const std::function<void(Caller&)>& step) {
    const double seconds = secondsOf([&] {
      std::atomic<size_t> taken = 0;
      std::vector<std::future<void>> running;
      for (size_t index = 0; index < std::min(width, callers_.size()); ++index) {
        running.push_back(std::async(std::launch::async, [&, index] {
          while (taken++ < blocks_) step(callers_[index]);
        }));
      }
      for (auto& each : running) each.get();
    });
    return static_cast<double>(blocks_ * blockBytes_) / seconds / 1e9;
  }

 private:
  size_t blockBytes_;
  size_t blocks_;
  std::deque<Caller> callers_;
};

void printRow(gpu::Device& device, const char* codec, const Way& way, Timer& timer) {
  const double onCores = timer.rate(Timer::cores(), way.onCpu);
  const double together = timer.rate(gpu::kBlocksInFlight, [&](Caller& caller) {
    const gpu::Slot slot = way.stage(caller);
    device.run({&slot, 1});
    way.finish(caller, slot);
  });
  offload::Needs needs;
  for (Caller& caller : timer.callers()) needs = way.stage(caller).header().needs;
  const double onCard = timer.rate(gpu::kBlocksInFlight, [&](Caller& caller) {
    const gpu::Slot slot(caller.space.bytes());
    device.run({&slot, 1});
  });
  std::printf("%-9s %-8s %6zu %10.2f %8.2f %7.2fx %15.2f\n", codec, way.name,
              gpu::warpsInFlight(needs), onCores, onCard, onCard / onCores, together);
}

void printCodec(gpu::Device& device, const gpu::Codec& codec, size_t totalBytes) {
  gpu::Specimens specimens;
  const gpu::Specimen& block =
      *specimens.emplace_back(codec.typical(std::min(totalBytes, kTileBytes)));
  if (!gpu::agreesWithCpu(device, specimens))
    throw std::runtime_error(std::string("the card and the CPU differ in ") + codec.name);
  const ByteVector frame = block.encode();
  Timer timer(block.source().size(), totalBytes);
  printRow(device, codec.name,
           {"encode", [&](Caller&) { block.encode(); },
            [&](Caller& caller) { return block.stageEncoding(caller.space.bytes()); },
            [&](Caller&, gpu::Slot slot) { block.finishEncoding(slot); }},
           timer);
  printRow(
      device, codec.name,
      {"recover", [&](Caller& caller) { block.decode(frame, caller.output); },
       [&](Caller& caller) { return block.stageDecoding(frame, caller.space.bytes()); },
       [&](Caller& caller, gpu::Slot slot) { block.finishDecoding(frame, slot, caller.output); }},
      timer);
}

}  // namespace
}  // namespace coldframe::bench

int main(int argc, char** argv) try {
  using namespace coldframe;
  const size_t bytes = argc > 1 ? std::stoul(argv[1]) : bench::kUsualBytes;
  gpu::countCards();
  std::printf(
      "%s and %zu cores, in GB/s. \"Card\" includes the transfers, and \"card and cores\" also "
      "the\n"
      "cores' staging and finishing of its blocks.\n\n"
      "Codec     Way       Warps  All cores     Card    Ratio  Card and cores\n",
      gpu::nameOfCard(0).c_str(), bench::Timer::cores());
  gpu::Device device;
  for (const gpu::Codec& codec : gpu::codecs()) bench::printCodec(device, codec, bytes);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
