#include "codecs/reads/overlap_finder.h"

#include <array>
#include <bit>
#include <cstdlib>

#include "codecs/reads/letters.h"

namespace coldframe::reads {
namespace {

/// Odd, so that a seed has the same middle on both strands.
constexpr uint32_t kSeedBases = 15;
constexpr uint32_t kMarkBits = 32 - Consensus::kMaxCellBits;
constexpr size_t kMostCandidates = 3;
constexpr int kMostDepth = 2;
constexpr int kMostSlotBits = 21;

// In bits, against coding the bases with no prediction.
constexpr int kHitGain = 2;
constexpr int kMissCost = 3;
constexpr int kLengthCost = 6;
constexpr int kGiveUpLoss = 16;
constexpr std::array<int, kPlacings> kPlacingCosts = {0, 0, 12, 12, 24};
constexpr int kIndelCost = 6;

constexpr int32_t kMostShift = 64;
constexpr int32_t kMostInsert = 2048;
constexpr uint32_t kMostIndel = 4;
constexpr uint32_t kMostUnknownCells = 512;
/// Fewer unmatched bases than this are not worth cells: beside one match, and between two.
constexpr uint32_t kLeastFresh = 40;
constexpr uint32_t kLeastFreshInside = 256;

}  // namespace

OverlapFinder::OverlapFinder(const Consensus& consensus, std::vector<uint32_t>& table)
    : consensus_(consensus),
      table_(table),
      slotBits_(std::min<int>(std::bit_width(consensus.cells.size() / 8), kMostSlotBits)) {
  table.assign(size_t{1} << slotBits_, 0);
}

std::vector<Segment>& OverlapFinder::find(Bytes bases, Diagonal mate) {
  bases_ = bases;
  mate_ = mate;
  last_ = {};
  segments_.clear();
  findSeeds();
  cover(0, static_cast<uint32_t>(bases.size()), 0);
  addUnmatched(static_cast<uint32_t>(bases.size()));
  return segments_;
}

void OverlapFinder::remember() {
  auto segment = segments_.begin();
  for (const Seed& seed : seeds_) {
    while (segment->to <= seed.middle) ++segment;
    if (segment->placing == kLoose) continue;
    const auto cell = static_cast<uint32_t>(segment->diagonal.cellOf(seed.middle));
    table_[seed.slot] = cell << kMarkBits | (seed.mark ^ (segment->diagonal.direction < 0));
  }
}

/// One run in four is a seed, by its content, so overlapping reads choose the same ones.
void OverlapFinder::findSeeds() {
  constexpr uint32_t kMask = (uint64_t{1} << 2 * kSeedBases) - 1;
  constexpr uint32_t kBatch = 256;
  seeds_.clear();
  uint32_t forward = 0, backward = 0, firstWhole = kSeedBases - 1;
  for (uint32_t at = 0; at < bases_.size();) {
    // Whether a run is a seed cannot be predicted, so each is written, and only seeds are kept.
    std::array<uint64_t, kBatch> found;
    size_t count = 0;
    for (const size_t end = std::min<size_t>(at + kBatch, bases_.size()); at < end; ++at) {
      const uint32_t base = bases_[at];
      if (base == kOtherLetter) firstWhole = at + kSeedBases;
      forward = (forward << 2 | (base & 3)) & kMask;
      backward = backward >> 2 | (~base & 3) << (2 * kSeedBases - 2);
      const uint32_t hash = (std::min(forward, backward) + 1) * 0x9e3779b1;
      found[count] = uint64_t{hash} << 32 | at << 1 | (backward < forward);
      count += (hash < 1U << 30) & (at >= firstWhole);
    }
    for (const uint64_t one : std::span(found).first(count)) {
      const uint32_t hash = static_cast<uint32_t>(one >> 32) * 0x85ebca6b;
      const uint32_t mark = (hash >> 4 << 1 | (one & 1)) % (1 << kMarkBits);
      seeds_.push_back(
          {static_cast<uint32_t>(one) / 2 - kSeedBases / 2, hash >> (32 - slotBits_), mark, {}});
      __builtin_prefetch(&table_[seeds_.back().slot]);
    }
  }
  for (Seed& seed : seeds_) {
    const uint32_t entry = table_[seed.slot];
    const uint32_t difference = (entry ^ seed.mark) % (1 << kMarkBits);
    if (entry == 0 || difference > 1) continue;
    seed.diagonal = Diagonal::through(entry >> kMarkBits, seed.middle, difference == 0 ? 1 : -1);
    __builtin_prefetch(&consensus_.cells[entry >> kMarkBits]);
  }
}

/// Returns how far it pays to follow a diagonal from `at`, forwards or backwards.
OverlapFinder::Reach OverlapFinder::reach(Diagonal diagonal, uint32_t at, int step,
                                          uint32_t most) const {
  Reach best;
  int gain = 0;
  uint32_t unknown = 0;
  int64_t cell = diagonal.cellOf(at);
  for (uint32_t length = 1; length <= most;
       ++length, at += step, cell += step * diagonal.direction) {
    if (!consensus_.holds(cell)) return best;
    const uint8_t known = consensus_.cells[cell], base = bases_[at];
    if (known == 0) {
      if (++unknown > kMostUnknownCells) return best;
    } else if (base != kOtherLetter) {
      gain += ((known & 3) ^ diagonal.complement()) == base ? kHitGain : -kMissCost;
    }
    if (gain >= best.gain)
      best = {length, gain};
    else if (gain < best.gain - kGiveUpLoss)
      return best;
  }
  return gain + kLengthCost >= best.gain ? Reach{most, gain} : best;
}

Placing OverlapFinder::placingOf(Diagonal diagonal) const {
  if (diagonal.direction == last_.direction &&
      std::abs(diagonal.origin - last_.origin) <= kMostShift)
    return kShifted;
  if (diagonal.direction == -mate_.direction &&
      std::abs(diagonal.origin - mate_.origin) <= kMostInsert)
    return kFacingMate;
  return kAnywhere;
}

/// Tries the next few diagonals that seeds suggest, and moves `seed` past them.
OverlapFinder::Match OverlapFinder::bestSeeded(size_t& seed, uint32_t from, uint32_t to) const {
  Match best;
  std::array<Diagonal, kMostCandidates> tried;
  for (size_t count = 0; count < tried.size() && seed < seeds_.size() && seeds_[seed].middle < to;
       ++seed) {
    const uint32_t middle = seeds_[seed].middle;
    const Diagonal diagonal = seeds_[seed].diagonal;
    if (best.gain > 0 && middle >= best.segment.to + kMostUnknownCells / 4) break;
    if (diagonal.direction == 0 || std::ranges::find(tried, diagonal) != tried.end()) continue;
    tried[count++] = diagonal;
    const Reach after = reach(diagonal, middle, 1, to - middle);
    const Reach before = reach(diagonal, middle - 1, -1, middle - from);
    const Segment segment{middle - before.length, middle + after.length, placingOf(diagonal),
                          diagonal};
    const int gain = before.gain + after.gain - kPlacingCosts[segment.placing] -
                     kLengthCost * ((segment.from > from) + (segment.to < to));
    if (gain > best.gain) best = {segment, gain};
  }
  return best;
}

/// Tries to go on after the last segment, past a few bases or cells that the other lacks.
OverlapFinder::Match OverlapFinder::bestShifted(uint32_t from, uint32_t to) const {
  constexpr uint32_t kAgreeing = 3, kAhead = kMostIndel + kAgreeing;
  Match best;
  if (to - from < kAhead || !consensus_.holds(last_.cellOf(from + kAhead))) return best;
  uint32_t bases = 0, cells = 0;
  for (uint32_t i = 0; i < kAhead; ++i) {
    bases |= (bases_[from + i] & 3) << 2 * i;
    cells |= ((consensus_.cells[last_.cellOf(from + i)] & 3) ^ last_.complement()) << 2 * i;
  }
  for (uint32_t inserted = 0; inserted <= kMostIndel; ++inserted) {
    for (uint32_t deleted = 0; deleted <= kMostIndel; ++deleted) {
      if (inserted == deleted ||
          (bases >> 2 * inserted ^ cells >> 2 * deleted) % (1 << 2 * kAgreeing) != 0)
        continue;
      const uint32_t start = from + inserted;
      const Diagonal diagonal =
          Diagonal::through(last_.cellOf(from + deleted), start, last_.direction);
      const Reach after = reach(diagonal, start, 1, to - start);
      const int gain = after.gain - kIndelCost - static_cast<int>(inserted + deleted);
      if (gain > best.gain) best = {{start, start + after.length, kShifted, diagonal}, gain};
    }
  }
  return best;
}

void OverlapFinder::cover(uint32_t from, uint32_t to, int depth) {
  const auto firstSeedFrom = [&](uint32_t at) -> size_t {
    return std::ranges::lower_bound(seeds_, at, {}, &Seed::middle) - seeds_.begin();
  };
  for (size_t seed = firstSeedFrom(from); seed < seeds_.size() && seeds_[seed].middle < to;) {
    Match match = bestSeeded(seed, from, to);
    if (match.gain <= 0) continue;
    if (depth < kMostDepth && match.segment.from - from >= kSeedBases)
      cover(from, match.segment.from, depth + 1);
    for (; match.gain > 0; match = bestShifted(from, to)) {
      add(match.segment);
      from = match.segment.to;
    }
    seed = firstSeedFrom(from);
  }
}

void OverlapFinder::add(Segment segment) {
  addUnmatched(segment.from);
  segment.placing = placingOf(segment.diagonal);
  segments_.push_back(segment);
  last_ = segment.diagonal;
}

void OverlapFinder::addUnmatched(uint32_t to) {
  const uint32_t from = segments_.empty() ? 0 : segments_.back().to;
  if (from == to) return;
  const uint32_t least[] = {0, kLeastFresh, kLeastFreshInside};
  const bool isFresh = to - from >= least[(from > 0) + (to < bases_.size())];
  segments_.push_back({from, to, isFresh ? kFresh : kLoose, {}});
}

}  // namespace coldframe::reads
