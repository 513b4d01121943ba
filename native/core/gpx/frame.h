// The bytes of a GPX frame, and the choice of its representation, for the CPU and the GPU alike.
#pragma once

#include <array>
#include <vector>

#include "core/bytes.h"
#include "core/gpx/layout.h"
#include "core/model.h"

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
  /// Each candidate's estimated frame size; zero for the others.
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
  /// The odd last byte, if there is one.
  Bytes tail;
};

Layout layoutOf(size_t sourceBytes, const Options& options);
size_t maxFrameBytes(size_t sourceBytes);

/// The smallest candidate, and the earliest of equals.
Selection select(const Layout& layout, Candidates candidates,
                 std::span<const ModelScore, kTables> scores);

Encoded writeFrame(Bytes source, const Layout& layout, const Selection& selection,
                   const std::array<const ModelLevels*, kBanks>& models,
                   std::span<const Bytes> streams, MutableBytes output);
Frame readFrame(Bytes bytes, size_t sourceBytes);

}  // namespace coldframe::gpx
