#include "codecs/waveform/kernels.h"
#include "codecs/waveform/lane_coder.h"
#include "simd/panel.h"

CF_BEGIN_ISA
namespace coldframe::CF_ISA {
namespace {

using namespace waveform;

uint32_t takeDifferences(const int32_t* series, int steps, int32_t* differences) {
  for (int lane = 0; lane < kGroupLanes; lane += part::kLanes) {
    for (int step = 0; step < steps; step += part::kLanes) {
      part::Square square;
      CF_UNROLL for (int i = 0; i < part::kLanes; ++i) {
        const int32_t* values = series + (lane + i) * steps + step;
        square[i] = (part::Ints)((part::Unsigneds)part::load(values) -
                                 (part::Unsigneds)part::load(values - 1));
      }
      part::transpose(square);
      CF_UNROLL for (int i = 0; i < part::kLanes; ++i) {
        part::store(differences + (step + i) * kGroupLanes + lane, square[i]);
      }
    }
  }
  uint32_t bits = 0;
  for (int i = 0; i < steps * kGroupLanes; ++i) {
    bits |= static_cast<uint32_t>(differences[i]) << 1 ^ (differences[i] >> 31);
  }
  return bits;
}

void joinLanes(const int32_t* sums, int steps, int32_t firstValue, int32_t* series) {
  uint32_t start = firstValue;
  for (int lane = 0; lane < kGroupLanes; lane += part::kLanes) {
    part::Unsigneds starts{};
    for (int i = 0; i < part::kLanes; ++i) {
      starts[i] = start;
      start += sums[(steps - 1) * kGroupLanes + lane + i];
    }
    // The last square goes first, as it overruns into the next lane's start, which is then
    // overwritten.
    for (int step = (steps - 1) / part::kLanes * part::kLanes; step >= 0; step -= part::kLanes) {
      part::Square square;
      CF_UNROLL for (int i = 0; i < part::kLanes; ++i) {
        const auto row = (part::Unsigneds)part::load(sums + (step + i) * kGroupLanes + lane);
        square[i] = (part::Ints)(row + starts);
      }
      part::transpose(square);
      CF_UNROLL for (int i = 0; i < part::kLanes; ++i) {
        part::store(series + (lane + i) * steps + step, square[i]);
      }
    }
  }
}

void tokenise(const ChannelPlan& plan, History history, int channel, const int32_t* differences,
              Codes codes, uint32_t* counts) {
  // Counting is scalar work, which overlaps with the vector work of a later step.
  constexpr int kDelay = 2;
  const auto count = [=](int step) {
    const int32_t* packed = codes.atStep(step).packed;
    CF_UNROLL for (int lane = 0; lane < kGroupLanes;
                   ++lane)++ counts[packed[lane] & wave::kCellMask];
  };
  wave::tokeniseChannel(plan, history, channel, differences, codes, [=](int step) {
    if (step >= kDelay) count(step - kDelay);
  });
  for (int step = std::max(history.steps - kDelay, 0); step < history.steps; ++step) count(step);
}

bool decode(Bytes stream, const uint32_t* table, History history, ChannelRange channels,
            ChannelSink& sink, int32_t* sums) {
  GroupDecoder decoder(stream.data(), stream.size());
  bool allConstant = true;
  for (int channel = channels.first; channel < channels.end; ++channel) {
    const ChannelPlan& plan = sink.plan(channel);
    allConstant &= plan.stageCount == 0;
    // This copy is not live across any call, so it stays in registers.
    GroupDecoder working = decoder;
    wave::decodeChannel(plan, history, channel, table, working, sums);
    decoder = working;
    sink.take(channel, sums);
  }
  return stream.empty() ? allConstant : decoder.endedCleanly();
}

}  // namespace

const CodingKernels waveformCoding = {takeDifferences, joinLanes,         wave::writeHistory,
                                      tokenise,        wave::encodeCodes, decode};

}  // namespace coldframe::CF_ISA
CF_END_ISA
