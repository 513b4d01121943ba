// Describes how GPX cuts a tile of words into chunks, groups and streams. See docs/format/gpx.md.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/portability.h"
#include "entropy/rans_format.h"

namespace coldframe::gpx {

enum class Representation : uint8_t { SameLane, HighFirst, Residual };
constexpr int kRepresentations = 3;

constexpr uint32_t kShortChunkBytes = 8 << 10;
constexpr uint32_t kLongChunkBytes = 64 << 10;
constexpr size_t kMaxTileBytes = size_t{1} << 28;

/// A word's high byte is in one bank and its low byte in the other. Each bank has a model.
enum Bank : uint8_t { kHigh, kLow, kBanks };
constexpr uint32_t kBankRows = 256;
constexpr uint32_t kBankCells = kBankRows * kMaxSymbols;

/// The candidates share a bank, so five tables of counts serve all three.
enum Table : uint8_t { kHighByHigh, kLowByLow, kLowByHigh, kResidualHigh, kResidualLow, kTables };

CF_HOST_DEVICE constexpr Table tableOf(Representation representation, int bank) {
  if (representation == Representation::Residual)
    return bank == kHigh ? kResidualHigh : kResidualLow;
  if (bank == kHigh) return kHighByHigh;
  return representation == Representation::SameLane ? kLowByLow : kLowByHigh;
}

/// This is a set of representations, with one bit for each.
struct Candidates {
  uint8_t bits = (1 << kRepresentations) - 1;

  CF_HOST_DEVICE static constexpr Candidates only(Representation representation) {
    return {static_cast<uint8_t>(1 << static_cast<int>(representation))};
  }

  CF_HOST_DEVICE constexpr bool has(Representation representation) const {
    return (bits & only(representation).bits) != 0;
  }

  CF_HOST_DEVICE constexpr bool need(int table) const {
    for (int index = 0; index < kRepresentations; ++index) {
      const auto candidate = static_cast<Representation>(index);
      if (has(candidate) &&
          (tableOf(candidate, kHigh) == table || tableOf(candidate, kLow) == table))
        return true;
    }
    return false;
  }
};

struct Layout {
  uint32_t words;
  uint32_t chunkWords;
  bool splitBanks;
  bool bigEndian;

  CF_HOST_DEVICE uint32_t chunks() const { return divideRoundingUp(words, chunkWords); }
  CF_HOST_DEVICE uint32_t groups() const {
    return divideRoundingUp<uint32_t>(chunks(), kGroupLanes);
  }
  CF_HOST_DEVICE uint32_t streamsPerGroup() const { return splitBanks ? kBanks : 1; }
  CF_HOST_DEVICE uint32_t streams() const { return groups() * streamsPerGroup(); }
  CF_HOST_DEVICE uint32_t firstWordOf(uint32_t group) const {
    return group * kGroupLanes * chunkWords;
  }

  CF_HOST_DEVICE int lanesOf(uint32_t group) const {
    const uint32_t left = chunks() - group * kGroupLanes;
    return left < kGroupLanes ? static_cast<int>(left) : kGroupLanes;
  }

  CF_HOST_DEVICE uint32_t wordsOfChunk(uint32_t chunk) const {
    const uint32_t left = words - chunk * chunkWords;
    return left < chunkWords ? left : chunkWords;
  }

  /// Returns the size, in words, of the scratch slot that each stream is written into.
  CF_HOST_DEVICE size_t slotWords() const {
    return streamCapacity(wordsOfChunk(0) * (kBanks / streamsPerGroup()));
  }
  CF_HOST_DEVICE size_t allSlotWords() const { return streams() * slotWords(); }
};

/// Holds everything that is needed to encode a tile's groups.
struct EncodeJob {
  Layout layout;
  Representation representation;
  const uint8_t* source;
  const uint32_t* ranges[kBanks];
  /// Each stream has a slot here, and is written backwards from the slot's end.
  uint16_t* slots;
  uint32_t* streamWords;

  CF_HOST_DEVICE uint16_t* slotEnd(uint32_t stream) const {
    return slots + (stream + 1) * layout.slotWords();
  }
};

/// Holds everything that is needed to decode a tile's groups.
template <class LowTable>
struct DecodeJob {
  Layout layout;
  Representation representation;
  const uint32_t* highTable;
  LowTable lowTable;
  /// These are the chunks' first words as they lie in the source, padded to whole groups.
  const uint16_t* firstWords;
  const uint8_t* payload;
  /// These are the streams' offsets in the payload, followed by the end of the last stream.
  const uint32_t* streamStarts;
  uint8_t* output;
};

/// Low bytes use most rows of their model, so its plain table would overflow a core's own cache.
using CpuDecodeJob = DecodeJob<CompactTable>;
using GpuDecodeJob = DecodeJob<const uint32_t*>;

}  // namespace coldframe::gpx
