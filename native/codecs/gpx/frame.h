// Reads and writes GPX frames and chooses their representation, for the CPU and the GPU alike.
#pragma once

#include <array>
#include <vector>

#include "codecs/gpx/layout.h"
#include "common/bytes.h"
#include "entropy/model.h"

namespace coldframe::gpx {

constexpr ModelShape kBankShape{kBankRows, kMaxSymbols};

struct Options {
  Candidates candidates;
  uint32_t chunkBytes = kShortChunkBytes;
  bool splitBanks = true;
  bool bigEndian = false;
};

struct Selection {
  Representation winner;
  /// These are the candidates' estimated frame sizes. A representation that is no candidate has
  /// zero.
  std::array<size_t, kRepresentations> scores;
};

struct Encoded {
  Selection selection;
  size_t frameBytes;
  size_t modelBytes;
  size_t payloadBytes;
};

struct Frame {
  Layout layout;
  Representation representation;
  std::array<ModelLevels, kBanks> models;
  std::vector<uint16_t> firstWords;
  std::vector<uint32_t> streamStarts;
  Bytes payload;
  /// This is the odd last byte, if there is one.
  Bytes tail;
};

Layout layoutOf(size_t sourceBytes, const Options& options);
size_t maxFrameBytes(size_t sourceBytes);

/// Picks the candidate with the smallest frame. The earliest one wins a tie.
Selection select(const Layout& layout, Candidates candidates,
                 std::span<const ModelScore, kTables> scores);

Encoded writeFrame(Bytes source, const Layout& layout, const Selection& selection,
                   const std::array<const ModelLevels*, kBanks>& models,
                   std::span<const Bytes> streams, MutableBytes output);
Frame readFrame(Bytes bytes, size_t sourceBytes);

}  // namespace coldframe::gpx
