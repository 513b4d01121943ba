// Stages a recording's work for a card, and finishes it. The results are those of `encode` and
// `decode`.
#pragma once

#include "codecs/waveform/card_plans.h"
#include "codecs/waveform/codec.h"
#include "entropy/rans_format.h"
#include "offload/slot.h"

namespace coldframe::waveform {

constexpr const char* kName = "waveform";

/// This covers a slot's job, counts and padding on the card.
constexpr size_t kCardOverheadBytes = 64 << 10;

/// Keeps a block's shape in its slot, for the thread that finishes it.
class StagedRecording {
 public:
  StagedRecording() = default;
  StagedRecording(const Recording& recording, size_t blockBytes, offload::Staging& staging)
      : header_(staging.room<uint8_t>(recording.maxWrittenBytes())), blockBytes_(blockBytes) {
    ByteWriter output(staging[header_]);
    recording.write(output);
  }

  size_t blockBytes() const { return blockBytes_; }
  Recording read(offload::Slot slot) const {
    ByteReader input(slot[header_]);
    return Recording::read(input, blockBytes_);
  }

 private:
  offload::Array<uint8_t> header_;
  size_t blockBytes_ = 0;
};

struct StagedTile {
  offload::Array<uint8_t> plans;
  offload::Array<uint8_t> side;
  offload::Array<size_t> codedSteps;
};

/// The host fits the plans. The card predicts, fits the model and writes the streams.
struct EncodeOrder {
  /// This is the start of the slot, with the arrays that the card reads, which follow.
  offload::Array<uint8_t> input;
  offload::Array<int16_t> history;
  offload::Array<int32_t> wideDifferences;
  StagedPlans plans;
  offload::Array<CodedRun> runs;
  /// These are kept for the frame.
  StagedRecording recording;
  offload::Array<uint8_t> opaque;
  offload::Array<StagedTile> tiles;
  /// The card fills the rest.
  offload::Array<Level> levels;
  offload::Array<uint32_t> streamWords;
  offload::Array<uint16_t> payload;

  /// Returns the room that the streams need while they are written.
  size_t scratchWords() const {
    return kPutsPerStep * plans.places() + runs.count * streamCapacity(0);
  }
  /// The payload takes the place of the packed codes, once those are used.
  size_t packedCount() const { return std::max<size_t>(plans.places(), payload.count / 2 + 1); }
};

/// The card returns whole records of integers. Of floats it returns each channel's plane.
struct DecodeOrder {
  /// This is the start of the slot, with the arrays that the card reads, which follow.
  offload::Array<uint8_t> input;
  StagedPlans plans;
  offload::Array<CardStream> streams;
  offload::Array<uint8_t> payload;
  offload::Array<Team> teams;
  offload::Array<ChannelOutput> outputs;
  offload::Array<uint32_t> ranks;
  offload::Array<Level> levels;
  size_t historyPlaces;
  RecordFormat format;
  StagedRecording recording;
  /// For floats, these are the tiles' side streams.
  offload::Array<offload::Array<uint8_t>> sides;
  /// The card fills the rest.
  offload::Array<uint8_t> samples;
  uint32_t faults;
};

offload::Slot stageEncoding(const Recording& recording, Bytes block, MutableBytes space);
Frame finishEncoding(offload::Slot slot, MutableBytes buffer);

/// The body is of the present version. These two may throw MalformedFrame.
offload::Slot stageDecoding(Bytes body, size_t blockBytes, MutableBytes space);
void finishDecoding(offload::Slot slot, Bytes opaque, MutableBytes block);

}  // namespace coldframe::waveform
