// Each function queues launches over all the planes of a batch. The jobs point at device memory.
#pragma once

#include <cstdint>
#include <span>

#include "codecs/volume/plan.h"
#include "gpu/queue.h"

namespace coldframe::gpu {

struct DevicePlan {
  volume::Geometry geometry;
  volume::SpecialValues special;
  const volume::Segment* segments;

  static DevicePlan upload(Queue& queue, const volume::Plan& plan) {
    return {plan.geometry, plan.special, queue.upload(plan.segments)};
  }
};

struct VolumeEncodeJob {
  DevicePlan plan;
  /// These two are in the plane's order.
  const uint16_t* words;
  uint16_t* symbols;
  /// These two are in the order of the steps.
  uint16_t* cells;
  uint16_t* residuals;
  /// `probedCells` gets the cells at the places that `probes` lists.
  const uint32_t* probes;
  uint16_t* probedCells;
  uint32_t probeCount;
  /// This points to the end of a buffer of `geometry.streamWords()` words.
  uint16_t* streamEnd;
};

struct VolumeDecodeJob {
  DevicePlan plan;
  volume::History history;
  const uint32_t* table;
  const uint8_t* stream;
  size_t streamBytes;
  uint16_t* words;
};

/// Returns, on the device, each plane's counts of cells, one table after another.
uint32_t* modelVolumes(Queue& queue, std::span<const VolumeEncodeJob> jobs);
/// `ranges` are laid out as the counts were. Returns, on the device, the words in each stream.
const uint32_t* encodeVolumeStreams(Queue& queue, std::span<const VolumeEncodeJob> jobs,
                                    const uint32_t* ranges);
/// Returns, on the device, whether each stream ended cleanly.
const uint8_t* decodeVolumeStreams(Queue& queue, std::span<const VolumeDecodeJob> jobs);

}  // namespace coldframe::gpu
