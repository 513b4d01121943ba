// Codes the tokens that a matcher mispredicts.
#pragma once

#include <memory>
#include <span>

#include "entropy/range_coder.h"
#include "wrappers/deflate/alphabet.h"

namespace coldframe::deflate {

struct Correction {
  /// This many tokens since the last correction were as predicted.
  uint32_t gap;
  uint32_t position;
  Token predicted;
  Token actual;
};

ByteVector encodeCorrections(std::span<const Correction> corrections, Bytes window);

class CorrectionModel;

/// Gaps and tokens are read in turn.
class CorrectionDecoder {
 public:
  CorrectionDecoder(Bytes coded, Bytes window);
  ~CorrectionDecoder();

  uint32_t gap();
  /// The caller must check that the match is really there.
  Token token(uint32_t position, Token predicted);
  void finish() const { decoder_.finish(); }

 private:
  RangeDecoder decoder_;
  std::unique_ptr<CorrectionModel> model_;
};

}  // namespace coldframe::deflate
