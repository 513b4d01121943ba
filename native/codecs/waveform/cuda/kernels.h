// Each function queues its launches over all the blocks of a batch. Jobs point at device memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "codecs/waveform/card_plans.h"
#include "codecs/waveform/card_work.h"
#include "gpu/uploaded_input.h"

namespace coldframe::gpu {

struct WaveformPlans {
  const waveform::CardChannel* channels;
  const waveform::CardStage* stages;
  const waveform::FarTerm* terms;
};

inline WaveformPlans plansIn(const UploadedInput& input, const waveform::StagedPlans& plans) {
  return {input[plans.channels], input[plans.stages], input[plans.terms]};
}

struct WaveformEncodeJob {
  WaveformPlans plans;
  unsigned channelCount;
  const int16_t* history;
  const int32_t* wideDifferences;
  const waveform::CodedRun* runs;
  unsigned runCount;
  waveform::Codes codes;
  /// These are counts until the model is fitted, and then its ranges.
  uint32_t* cells;
  uint16_t* scratch;
  uint32_t* streamWords;
  /// This gets the streams one after another, as far as they fit.
  uint16_t* payload;
  uint32_t payloadWords;
};

struct WaveformDecodeJob {
  WaveformPlans plans;
  const waveform::CardStream* streams;
  unsigned streamCount;
  const uint8_t* payload;
  const uint32_t* table;
  const waveform::Team* teams;
  unsigned teamCount;
  const waveform::ChannelOutput* outputs;
  unsigned outputCount;
  const uint32_t* ranks;
  waveform::RecordFormat format;
  /// This starts as zeros.
  int16_t* history;
  /// These hold the residuals, and then each lane's running sum of differences.
  int32_t* planes;
  uint8_t* samples;
  /// This counts what is malformed.
  uint32_t* faults;
};

/// Returns a grid with a row for each job, which is wide enough for the job with the most `items`.
template <class Job>
dim3 waveformGrid(std::span<const Job> jobs, unsigned Job::*items, unsigned itemsPerBlock = 1) {
  unsigned most = 0;
  for (const Job& job : jobs) most = std::max(most, job.*items);
  return {divideRoundingUp(most, itemsPerBlock), static_cast<unsigned>(jobs.size())};
}

/// Writes the codes, and counts their cells.
void tokeniseWaveforms(Queue& queue, std::span<const WaveformEncodeJob> jobs);
void encodeWaveformStreams(Queue& queue, std::span<const WaveformEncodeJob> jobs);

void decodeWaveformSamples(Queue& queue, std::span<const WaveformDecodeJob> jobs);

}  // namespace coldframe::gpu
