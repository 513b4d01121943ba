#include <vector>

#include "codecs/gpx/cuda/codec.h"
#include "codecs/gpx/cuda/kernels.h"
#include "gpu/models.h"

namespace coldframe::gpu {
namespace {

using gpx::kBankCells;
using gpx::kBanks;
using gpx::kTables;

class EncodeBatch final : public Batch {
 public:
  explicit EncodeBatch(std::span<GpxEncodeTile> tiles) : tiles_(tiles), downloads_(tiles.size()) {}

  bool advance(Queue& queue) override {
    constexpr std::array kStages{&EncodeBatch::countAndScore, &EncodeBatch::encodeWinners,
                                 &EncodeBatch::fetchPayloads};
    if (stage_ == kStages.size()) {
      for (size_t index = 0; index < tiles_.size(); ++index) writeFrame(index);
      return false;
    }
    (this->*kStages[stage_++])(queue);
    return true;
  }

 private:
  struct Downloads {
    std::array<std::span<const Level>, kBanks> levels;
    std::span<const uint32_t> streamWords;
    std::span<const uint16_t> payload;
  };

  void countAndScore(Queue& queue) {
    const auto tables = static_cast<unsigned>(tiles_.size() * kTables);
    auto* counts = queue.allocateZeroed<uint32_t>(size_t{tables} * kBankCells);
    for (const GpxEncodeTile& tile : tiles_) {
      countJobs_.push_back({gpx::layoutOf(tile.source.size(), tile.options),
                            tile.options.candidates, queue.upload(tile.source),
                            counts + countJobs_.size() * kTables * kBankCells});
    }
    countGpx(queue, countJobs_);
    models_ = fitModels(queue, gpx::kBankShape, counts, tables);
    scores_ = queue.download(models_.scores, tables);
  }

  void encodeWinners(Queue& queue) {
    for (size_t index = 0; index < tiles_.size(); ++index) {
      const GpxCountJob& counted = countJobs_[index];
      const gpx::Layout& layout = counted.layout;
      gpx::Selection& selection = tiles_[index].result.selection;
      selection = gpx::select(layout, counted.candidates,
                              scores_.subspan(index * kTables).first<kTables>());

      GpxEncodeJob job{{layout,
                        selection.winner,
                        counted.source,
                        {},
                        queue.allocate<uint16_t>(layout.allSlotWords()),
                        queue.allocate<uint32_t>(layout.streams())},
                       queue.allocate<uint16_t>(layout.allSlotWords())};
      for (int bank = 0; bank < kBanks; ++bank) {
        const size_t firstCell =
            (index * kTables + gpx::tableOf(selection.winner, bank)) * kBankCells;
        job.ranges[bank] = models_.ranges + firstCell;
        downloads_[index].levels[bank] = queue.download(models_.levels + firstCell, kBankCells);
      }
      encodeJobs_.push_back(job);
    }
    encodeGpxGroups(queue, encodeJobs_);
    for (size_t index = 0; index < tiles_.size(); ++index) {
      const GpxEncodeJob& job = encodeJobs_[index];
      downloads_[index].streamWords = queue.download(job.streamWords, job.layout.streams());
    }
  }

  void fetchPayloads(Queue& queue) {
    for (size_t index = 0; index < tiles_.size(); ++index) {
      const GpxEncodeJob& job = encodeJobs_[index];
      size_t total = 0;
      for (const uint32_t words : downloads_[index].streamWords) {
        if (words > job.layout.slotWords())
          throw DeviceError("the GPU wrote a stream of impossible length");
        total += words;
      }
      downloads_[index].payload = queue.download(job.payload, total);
    }
  }

  void writeFrame(size_t index) {
    const Downloads& fetched = downloads_[index];
    const auto modelOf = [&](int bank) {
      return ModelLevels(gpx::kBankShape,
                         {fetched.levels[bank].begin(), fetched.levels[bank].end()});
    };
    const ModelLevels high = modelOf(gpx::kHigh);
    const ModelLevels low = modelOf(gpx::kLow);
    std::vector<Bytes> streams;
    const uint16_t* next = fetched.payload.data();
    for (const uint32_t words : fetched.streamWords) {
      streams.push_back(bytesOf(next, next + words));
      next += words;
    }
    GpxEncodeTile& tile = tiles_[index];
    tile.result = gpx::writeFrame(tile.source, encodeJobs_[index].layout, tile.result.selection,
                                  {&high, &low}, streams, tile.frame);
  }

  std::span<GpxEncodeTile> tiles_;
  size_t stage_ = 0;
  std::vector<GpxCountJob> countJobs_;
  FittedModels models_{};
  std::span<const ModelScore> scores_;
  std::vector<GpxEncodeJob> encodeJobs_;
  std::vector<Downloads> downloads_;
};

}  // namespace

void encodeGpx(Device& device, std::span<GpxEncodeTile> tiles) { device.run<EncodeBatch>(tiles); }

}  // namespace coldframe::gpu
