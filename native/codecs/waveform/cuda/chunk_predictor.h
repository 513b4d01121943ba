// Makes the same predictions as `Predictor`, a chunk at a time. A warp would wait for memory at
// every tap of that one. Here it loads each term's taps for the whole chunk together.
#pragma once

#include "codecs/waveform/card_work.h"
#include "codecs/waveform/lane_coder.h"

namespace coldframe::cuda::wave {

/// Index its steps with constants, as in an unrolled loop, so that it stays in registers.
class ChunkPredictor {
 public:
  /// `rows` is the channel's history at the chunk's first step.
  CF_LANE_FN ChunkPredictor(const CardStage& stage, const FarTerm* terms, const int16_t* rows)
      : down_(stage.shift > 0 ? stage.shift : 0), up_(down_ - stage.shift) {
    CF_UNROLL for (Lanes& total : totals_) total = (1 << down_) >> 1;
    int index = stage.firstTerm;
    for (; index + 2 <= stage.endTerm; index += 2) addTerms<2>(terms + index, rows);
    if (index < stage.endTerm) addTerms<1>(terms + index, rows);
    CF_UNROLL for (int i = 0; i < kChunkSteps; ++i) weights_[i] = stage.nearWeights[i];
    CF_UNROLL for (int i = 0; i < kOwnRows; ++i) own_[i] =
        load(rows + (i - kChunkSteps) * kGroupLanes);
  }

  CF_LANE_FN Lanes at(int step) const {
    Lanes total = totals_[step];
    // The latest tap comes last, since a decoder gets it last.
    CF_UNROLL for (int lag = kChunkSteps; lag > 0; --lag) {
      total += own_[kChunkSteps + step - lag] * weights_[lag - 1];
    }
    return total >> down_ << up_;
  }

  CF_LANE_FN Lanes history(int step) const { return own_[kChunkSteps + step]; }
  CF_LANE_FN void setHistory(int step, Lanes value) { own_[kChunkSteps + step] = value; }

 private:
  static constexpr int kOwnRows = 2 * kChunkSteps;

  template <int kCount>
  CF_LANE_FN void addTerms(const FarTerm* terms, const int16_t* rows) {
    FarTerm held[kCount];
    Lanes taps[kCount][kChunkSteps + 1];
    CF_UNROLL for (int term = 0; term < kCount; ++term) {
      held[term] = terms[term];
      const int16_t* earliest = rows + held[term].offset - kGroupLanes;
      CF_UNROLL for (int i = 0; i <= kChunkSteps; ++i) taps[term][i] =
          load(earliest + i * kGroupLanes);
    }
    CF_UNROLL for (int term = 0; term < kCount; ++term) {
      const int32_t later = static_cast<int16_t>(held[term].weights);
      const int32_t earlier = held[term].weights >> 16;
      CF_UNROLL for (int i = 0; i < kChunkSteps; ++i) {
        totals_[i] += taps[term][i + 1] * later + taps[term][i] * earlier;
      }
    }
  }

  int down_;
  int up_;
  /// These are each step's sum over the far terms.
  Lanes totals_[kChunkSteps];
  int32_t weights_[kChunkSteps];
  /// This is the channel's history for the chunk before, and for this one.
  Lanes own_[kOwnRows];
};

}  // namespace coldframe::cuda::wave
