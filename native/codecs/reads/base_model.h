// Codes bases against the consensus. An aligned read's place on it follows from its position and
// CIGAR. The place of any other is found by the encoder, and written.
#pragma once

#include <unordered_map>

#include "codecs/reads/letters.h"
#include "codecs/reads/overlap_finder.h"

namespace coldframe::reads {

template <class Coder>
class BaseModel {
 public:
  /// The decoder has no finder.
  BaseModel(Coder& coder, Records& records, Consensus& consensus, OverlapFinder* finder)
      : coder_(coder), records_(records), consensus_(consensus), finder_(finder) {
    places_.reserve(records.reads.size());
  }

  /// Codes the next read, whose other letters are marked.
  void code(size_t index) {
    const Read& read = records_.reads[index];
    if (read.isCopy()) return places_.push_back({});
    const MutableBytes bases =
        std::span(records_.bases).subspan(read.bases.start, read.bases.length);
    state_ = {};
    Diagonal place;
    if (!records_.alignments.empty() && isAligned(records_.alignments[index], bases.size()))
      codeAligned(bases, records_.alignments[index]);
    else
      place = codeUnaligned(bases, read.mate > 0 ? places_[index - read.mate] : Diagonal{});
    places_.push_back(place);
  }

 private:
  static constexpr bool kEncodes = kWrites<Coder>;
  static constexpr uint32_t kOrder = 5;
  static constexpr uint32_t kMostVotes = 7;
  static constexpr uint32_t kLeastPlacedBases = 16;
  static constexpr uint32_t kPageCells = 128;
  static constexpr uint32_t kLearnedCellBits = 16;

  /// What is known within a read.
  struct State {
    uint32_t recentBases = 0;
    /// A moving count of the bases that differed from their cells.
    uint32_t misses = 0;
    uint32_t position = 0;
  };

  bool isAligned(const Alignment& alignment, size_t bases) const {
    uint64_t taken = 0;
    for (const uint32_t operation : within(records_.cigars, alignment.cigar))
      taken += takesBases(operation) ? lengthOf(operation) : 0;
    return (alignment.flag & kUnmappedFlag) == 0 && taken == bases;
  }

  void codeAligned(MutableBytes bases, const Alignment& alignment) {
    uint32_t position = alignment.position;
    for (const uint32_t operation : within(records_.cigars, alignment.cigar)) {
      const uint32_t length = lengthOf(operation);
      if (takesBases(operation)) {
        if (takesReference(operation))
          codeOnReference(bases.first(length), alignment.reference, position);
        else
          codeUnaligned(bases.first(length), {});
        bases = bases.subspan(length);
      }
      if (takesReference(operation)) position += length;
    }
  }

  /// A reference gets cells a page at a time, for as long as there are some.
  void codeOnReference(MutableBytes bases, uint32_t reference, uint32_t position) {
    while (!bases.empty()) {
      const uint64_t key = uint64_t{reference} << 32 | position / kPageCells;
      auto page = pages_.find(key);
      if (const auto fresh = consensus_.freshCells(kPageCells, 0); fresh && page == pages_.end()) {
        page = pages_.emplace(key, *fresh).first;
        consensus_.markUsed(*fresh + kPageCells - 1);
      }
      const uint32_t offset = position % kPageCells;
      const size_t count = std::min<size_t>(bases.size(), kPageCells - offset);
      codeBases(bases.first(count),
                page == pages_.end() ? Diagonal{} : Diagonal::through(page->second + offset, 0, 1));
      bases = bases.subspan(count);
      position += count;
    }
  }

  /// Returns the diagonal of the longest segment that has one.
  [[gnu::flatten]] Diagonal codeUnaligned(MutableBytes bases, Diagonal mate) {
    const auto size = static_cast<uint32_t>(bases.size());
    if (size < kLeastPlacedBases) {
      codeBases(bases, {});
      return {};
    }
    Segment* found = kEncodes ? finder_->find(bases, mate).data() : nullptr;
    Segment before{0, 0, kPlacings, {}}, longest;
    for (Diagonal last; before.to < size;) {
      Segment segment = kEncodes ? *found : Segment{};
      segment.from = before.to;
      codeExtent(segment, before, size, mate.direction != 0);
      codePlace(segment, before, last, mate);
      const uint32_t length = segment.to - segment.from;
      const Diagonal diagonal = segment.diagonal;
      codeBases(bases.subspan(segment.from, length),
                Diagonal::through(diagonal.cellOf(segment.from), 0, diagonal.direction));
      if (segment.placing > kFresh) last = diagonal;
      if (segment.placing != kLoose && length > longest.to - longest.from) longest = segment;
      if (kEncodes) *found++ = segment;
      before = segment;
    }
    if (kEncodes) finder_->remember();
    return longest.diagonal;
  }

  void codeExtent(Segment& segment, const Segment& before, uint32_t size, bool hasMate) {
    if (segment.placing == kFresh && !consensus_.freshSegment(segment.to - segment.from))
      segment.placing = kLoose;
    const uint32_t placing = placings_[hasMate][before.placing].code(coder_, segment.placing);
    requireWellFormed(placing < kPlacings, "a segment's placing is unknown");
    segment.placing = static_cast<Placing>(placing);
    const bool isFirst = segment.from == 0;
    if (isLast_[placing][isFirst][std::min<uint32_t>(std::bit_width((size - segment.from) / 16), 7)]
            .code(coder_, segment.to == size)) {
      segment.to = size;
      return;
    }
    const uint32_t length =
        lengths_[placing][isFirst].code(coder_, segment.to - segment.from - 1) + 1;
    requireWellFormed(length < size - segment.from, "a segment leaves its read");
    segment.to = segment.from + length;
  }

  void codePlace(Segment& segment, const Segment& before, Diagonal last, Diagonal mate) {
    Diagonal& diagonal = segment.diagonal;
    const auto codeNear = [&](DifferenceModel& model, Diagonal other, int32_t direction) {
      const uint32_t sign = other.direction;
      const uint32_t moved = model.code(coder_, sign * diagonal.origin, sign * other.origin);
      return Diagonal{static_cast<int32_t>(sign * moved), direction};
    };
    switch (segment.placing) {
      case kLoose:
        return;
      case kFresh:
        if (const auto cell = consensus_.freshSegment(segment.to - segment.from))
          diagonal = Diagonal::through(*cell, segment.from, 1);
        break;
      case kShifted:
        diagonal =
            codeNear(shifts_[before.placing == kLoose ? std::min(before.to - before.from, 7U) : 0],
                     last, last.direction);
        break;
      case kFacingMate:
        diagonal = codeNear(inserts_, mate, -mate.direction);
        break;
      default:
        const uint32_t bits = std::bit_width(consensus_.cells.size() - 1);
        const uint32_t plain = bits - std::min(bits, kLearnedCellBits);
        const auto known = static_cast<uint32_t>(diagonal.cellOf(segment.from));
        const uint32_t high = cells_.code(coder_, known >> plain, bits - plain);
        const uint32_t cell = high << plain | codePlainBits(coder_, plain, known);
        diagonal = Diagonal::through(cell, segment.from,
                                     isReverse_.code(coder_, diagonal.direction < 0) ? -1 : 1);
    }
    const int64_t first = diagonal.cellOf(segment.from), final = diagonal.cellOf(segment.to - 1);
    requireWellFormed(diagonal.direction != 0 && consensus_.holds(first) && consensus_.holds(final),
                      "a segment has no place");
    consensus_.markUsed(std::max(first, final));
  }

  [[gnu::flatten, gnu::noinline]] void codeBases(MutableBytes bases, Diagonal diagonal) {
    // Copies stay in registers, which the members could not while bytes are written.
    Coder coder = coder_;
    State state = state_;
    uint8_t* const cells = consensus_.cells.data();
    const uint32_t complement = diagonal.complement();
    int32_t at = diagonal.origin - diagonal.direction;
    for (uint8_t& code : bases) {
      at += diagonal.direction;
      ++state.position;
      if (code == kOtherLetter) continue;
      const uint32_t cell = diagonal.direction == 0 ? 0 : cells[at];
      uint32_t base = (cell & 3) ^ complement, votes = cell >> 2;
      if (cell == 0) {
        code = base = unknown_[state.recentBases % (1 << 2 * kOrder)].code(coder, code);
        if (diagonal.direction != 0) cells[at] = 4 | (base ^ complement);
      } else if (isHit_[votes][std::bit_width(state.misses / 16)][std::min(state.position / 32, 7U)]
                     .code(coder, code == base)) {
        code = base;
        cells[at] = cell + (votes < kMostVotes ? 4 : 0);
        state.misses -= (state.misses + 31) / 32;
      } else {
        base = others_[base][state.recentBases & 3].code(coder, code);
        code = base | kSurprise;
        cells[at] = votes > 1 ? cell - 4 : 4 | (base ^ complement);
        state.misses += 128 - (state.misses + 31) / 32;
      }
      state.recentBases = state.recentBases << 2 | base;
    }
    coder_ = coder;
    state_ = state;
  }

  Coder& coder_;
  Records& records_;
  Consensus& consensus_;
  OverlapFinder* finder_;
  State state_;
  std::vector<Diagonal> places_;
  std::unordered_map<uint64_t, uint32_t> pages_;
  TreeModel<3> placings_[2][kPlacings + 1];
  BitModel isLast_[kPlacings][2][8], isReverse_;
  NumberModel<4> lengths_[kPlacings][2];
  DifferenceModel shifts_[8], inserts_;
  TreeModel<kLearnedCellBits> cells_;
  TreeModel<2> unknown_[1 << 2 * kOrder], others_[4][4];
  BitModel isHit_[kMostVotes + 1][10][8];
};

}  // namespace coldframe::reads
