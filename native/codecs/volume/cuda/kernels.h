// Each function queues launches over all the planes of a batch. The jobs point at device memory.
#pragma once

#include <cstdint>
#include <span>

#include "codecs/volume/offload.h"
#include "gpu/uploaded_input.h"

namespace coldframe::gpu {

struct VolumeJob {
  UploadedInput input;
  volume::StagedPlan plan;
  uint16_t* histories;

  VolumeJob(Queue& queue, offload::Slot slot, offload::Array<uint8_t> staged,
            const volume::StagedPlan& stagedPlan)
      : input(queue, slot, staged),
        plan(stagedPlan),
        histories(queue.allocate<uint16_t>(plan.historyWords)) {}
};

struct VolumeEncodeJob : VolumeJob {
  offload::Array<uint16_t> words;
  offload::Array<uint32_t> probes;
  /// Each place has its cell in the low half and its residual in the high half, until the streams
  /// are written over them.
  uint32_t* steps;
  uint16_t* probedCells;
  uint32_t* streamWords;
  /// This gets the streams, one after another, as far as they fit.
  uint16_t* payload;
  uint32_t payloadWords;
};

struct VolumeDecodeJob : VolumeJob {
  offload::Array<offload::Array<uint8_t>> streams;
  const uint32_t* table;
  uint16_t* words;
};

/// Returns, on the device, each plane's counts of cells, one table after another.
uint32_t* modelVolumes(Queue& queue, std::span<const VolumeEncodeJob> jobs);
/// `ranges` are laid out as the counts were.
void encodeVolumeStreams(Queue& queue, std::span<const VolumeEncodeJob> jobs,
                         const uint32_t* ranges);
/// Returns, on the device, how many of each plane's streams did not end cleanly.
const uint32_t* decodeVolumeStreams(Queue& queue, std::span<const VolumeDecodeJob> jobs);

}  // namespace coldframe::gpu
