// gpu_gpx_bench BYTES FOLDER...: compares GPX on the GPU with all the CPU's cores. The folders'
// tiles are repeated until there are that many bytes.
#include <atomic>
#include <cstdio>
#include <string>
#include <string_view>
#include <thread>

#include "codecs/gpx/codec.h"
#include "codecs/gpx/cuda/codec.h"
#include "testing/benchmark.h"

namespace coldframe::bench {
namespace {

struct Seconds {
  double encode = 0;
  double decode = 0;
};

/// Holds the tiles, and buffers for their frames and for the decoded output.
class Workload {
 public:
  Workload(const std::vector<Tile>& distinct, size_t wantedBytes) {
    while (bytes_ < wantedBytes) {
      const Tile& tile = sources_.emplace_back(distinct[sources_.size() % distinct.size()]);
      frames_.emplace_back(gpx::maxFrameBytes(tile.size()));
      outputs_.emplace_back(tile.size());
      bytes_ += tile.size();
    }
  }

  size_t bytes() const { return bytes_; }
  /// Returns a hash of the frames that the last measurement made.
  size_t frameHash() const { return frameHash_; }
  size_t tiles() const { return sources_.size(); }

  /// `timeOf` runs the work that it is given and returns its seconds.
  template <class TimeOf, class Encode, class Decode>
  Seconds measure(const gpx::Options& options, const TimeOf& timeOf, const Encode& encode,
                  const Decode& decode) {
    std::vector<gpu::GpxEncodeTile> encodes;
    for (size_t index = 0; index < tiles(); ++index)
      encodes.push_back({sources_[index], options, frames_[index]});
    const double encodeSeconds = timeOf([&] { encode(std::span(encodes)); });

    frameHash_ = 0;
    for (const gpu::GpxEncodeTile& tile : encodes) {
      const auto* frame = reinterpret_cast<const char*>(tile.frame.data());
      frameHash_ += std::hash<std::string_view>()({frame, tile.result.frameBytes});
    }

    std::vector<gpu::GpxDecodeTile> decodes;
    for (size_t index = 0; index < tiles(); ++index) {
      std::fill(outputs_[index].begin(), outputs_[index].end(), 0);
      decodes.push_back(
          {Bytes(frames_[index]).first(encodes[index].result.frameBytes), outputs_[index]});
    }
    const double decodeSeconds = timeOf([&] { decode(std::span(decodes)); });
    if (outputs_ != sources_) throw std::runtime_error("a tile did not come back");
    return {encodeSeconds, decodeSeconds};
  }

 private:
  size_t bytes_ = 0;
  size_t frameHash_ = 0;
  std::vector<Tile> sources_;
  std::vector<Tile> frames_;
  std::vector<Tile> outputs_;
};

template <class Job, class Work>
void onAllCores(std::span<Job> jobs, const Work& work) {
  std::atomic<size_t> next = 0;
  std::vector<std::thread> threads(std::thread::hardware_concurrency());
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (size_t index = next++; index < jobs.size(); index = next++) work(jobs[index]);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

constexpr auto kWallTime = [](const auto& work) { return secondsOf(work); };

Seconds onCpu(Workload& workload, const gpx::Options& options) {
  return workload.measure(
      options, kWallTime,
      [](auto tiles) {
        onAllCores(tiles, [](auto& tile) {
          tile.result = gpx::encode(tile.source, tile.options, tile.frame);
        });
      },
      [](auto tiles) {
        onAllCores(tiles, [](auto& tile) { gpx::decode(tile.frame, tile.output); });
      });
}

template <class TimeOf>
Seconds onGpu(Workload& workload, const gpx::Options& options, gpu::Device& device,
              const TimeOf& timeOf) {
  return workload.measure(
      options, timeOf, [&](auto tiles) { gpu::encodeGpx(device, tiles); },
      [&](auto tiles) { gpu::decodeGpx(device, tiles); });
}

/// Runs one batch on one queue, so that the kernels' times neither overlap nor include any copying.
Seconds inKernels(Workload& workload, const gpx::Options& options) {
  gpu::Device device({1, workload.tiles(), workload.bytes(), SIZE_MAX, SIZE_MAX});
  double seconds = 0;
  device.timeKernels(&seconds);
  return onGpu(workload, options, device, [&](const auto& work) {
    work();
    seconds = 0;
    work();
    return seconds;
  });
}

/// Measures the rate of copying from the card to pinned memory, in GB/s.
double copyRate(gpu::Device& device, size_t bytes) {
  const auto copy = [bytes](gpu::Queue& queue) {
    queue.download(queue.allocate<uint8_t>(bytes), bytes);
  };
  return static_cast<double>(bytes) / secondsOf([&] { device.runAlone(copy); }) / 1e9;
}

void report(Workload workload) {
  gpu::Device device;
  std::printf("%s and %u CPU threads, on %zu bytes. The card copies to the host at %.1f GB/s.\n\n",
              device.name().c_str(), std::thread::hardware_concurrency(), workload.bytes(),
              copyRate(device, std::min(workload.bytes(), gpu::Limits{}.batchBytes)));
  std::puts("GB/s, encode / recover   All cores     GPU with copies   Speed-up   Kernels alone");
  const double gigabytes = static_cast<double>(workload.bytes()) / 1e9;
  for (const uint32_t chunkBytes : {gpx::kLongChunkBytes, gpx::kShortChunkBytes}) {
    for (const bool split : {true, false}) {
      const gpx::Options options{{}, chunkBytes, split};
      const Seconds cpu = onCpu(workload, options);
      const size_t cpuFrames = workload.frameHash();
      const Seconds gpu = onGpu(workload, options, device, kWallTime);
      if (workload.frameHash() != cpuFrames) throw std::runtime_error("the frames differ");
      const Seconds kernels = inKernels(workload, options);
      std::printf(
          "%2u KiB chunks, %-7s %5.1f / %5.1f    %5.1f / %5.1f     %6.2fx    %5.1f / %5.1f\n",
          chunkBytes >> 10, split ? "split" : "classic", gigabytes / cpu.encode,
          gigabytes / cpu.decode, gigabytes / gpu.encode, gigabytes / gpu.decode,
          (cpu.encode + cpu.decode) / (gpu.encode + gpu.decode), gigabytes / kernels.encode,
          gigabytes / kernels.decode);
    }
  }
}

}  // namespace
}  // namespace coldframe::bench

int main(int argc, char** argv) try {
  using namespace coldframe::bench;
  const std::vector<Tile> tiles = tilesOfArguments(2, argc, argv);
  report({tiles, std::stoul(argv[1])});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
