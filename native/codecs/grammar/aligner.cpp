#include "codecs/grammar/aligner.h"

#include <cstdlib>
#include <deque>

#include "codecs/grammar/indels.h"
#include "codecs/grammar/mismatches.h"

namespace coldframe::grammar {
namespace {

/// This is an estimate of coded size, in sixteenths of a bit.
using Cost = int64_t;
constexpr Cost kBit = 16;
constexpr Cost kUnreachable = INT64_MAX / 2;

struct Prices {
  Cost newByte;
  /// A substitution and a copy's end also pay for the gap since the last one.
  Cost substitution;
  Cost copyEnd;
  /// A source close to the one before also pays for its distance.
  Cost nearSource;
  Cost farSource;
};

constexpr Prices kBasePrices{2 * kBit - 1, 7 * kBit / 2, 4 * kBit, 4 * kBit, 24 * kBit};
/// New bytes go to Zstandard, which codes short repeats better, so only long copies are taken.
constexpr Prices kBytePrices{kBit / 4, 16 * kBit, 4 * kBit, 32 * kBit, 64 * kBit};

constexpr size_t kMaxTracks = 4;
/// A track is dropped when it is this much worse than starting it afresh.
constexpr Cost kDropMargin = 16 * kBit;
/// A copy is extended backwards over at most this many mismatches without finding a better start.
constexpr uint32_t kMaxMismatchesWithoutGain = 32;
constexpr size_t kMaxCheckpoints = 4096;
constexpr uint32_t kNone = UINT32_MAX;

/// Approximates log2(number + 1) by a straight line between powers of two.
Cost bitsOf(uint32_t number) {
  const uint64_t successor = uint64_t{number} + 1;
  const int exponent = static_cast<int>(std::bit_width(successor)) - 1;
  return (exponent - 1) * kBit + static_cast<Cost>(successor * kBit >> exponent);
}

/// This is a way to write the text up to some position. It ends in a copy, and then new bytes from
/// `end` on.
struct Path {
  Cost cost = 0;
  uint32_t copy = kNone;
  uint32_t end = 0;
};

/// This is a copy that some path opened, and the path that led to it.
struct Copy {
  uint32_t start;
  Diagonal source;
  Path before;
};

/// This is a path that is still copying.
struct OpenPath {
  Cost cost = kUnreachable;
  uint32_t copy = kNone;
  uint32_t matchingSince = 0;
};

struct Track {
  OpenPath path;
  uint32_t nextMismatch;
  MismatchFinder finder;
};

/// Holds the best paths from position `since` until the next checkpoint. `closed` is priced up to
/// its end.
struct Checkpoint {
  uint32_t since = 0;
  Path closed;
  OpenPath open;
};

class Aligner {
 public:
  explicit Aligner(const Sources& sources)
      : sources_(sources),
        prices_(sources.alphabet() == Alphabet::Bases ? kBasePrices : kBytePrices) {}

  std::vector<Alignment> run(std::span<const Anchor> anchors) {
    const uint32_t length = countOf(sources_.text());
    for (;;) {
      uint32_t position = anchors.empty() ? length : anchors[0].start;
      for (const Anchor& indel : indels_) position = std::min(position, indel.start);
      for (const Track& track : tracks_) position = std::min(position, track.nextMismatch);
      guessWildcards(position);
      if (position == length) return traceBack(bestPath(checkpoints_.back(), length));

      for (; !anchors.empty() && anchors[0].start == position; anchors = anchors.subspan(1)) {
        tryAnchor(anchors[0]);
      }
      for (const Anchor& indel : indels_) {
        if (indel.start == position) tryAnchor(indel);
      }
      std::erase_if(indels_, [&](const Anchor& indel) { return indel.start == position; });
      passMismatches(position);
    }
  }

 private:
  Path bestPath(const Checkpoint& checkpoint, uint32_t position) const {
    Path closed = checkpoint.closed;
    closed.cost += (position - closed.end) * prices_.newByte;
    const OpenPath& open = checkpoint.open;
    const Cost ending = open.cost + prices_.copyEnd + bitsOf(position - open.matchingSince);
    return ending < closed.cost ? Path{ending, open.copy, position} : closed;
  }

  Cost sourcePrice(const Path& before, const Diagonal& source) const {
    if (before.copy == kNone) return prices_.farSource;
    const Diagonal& last = copies_[before.copy].source;
    if (last.block != source.block || last.reversed != source.reversed) return prices_.farSource;
    const Cost near = prices_.nearSource + 2 * bitsOf(std::abs(last.origin - source.origin));
    return std::min(near, prices_.farSource);
  }

  /// Opens a track for an anchor, which is extended backwards to the start that makes it cheapest.
  void tryAnchor(const Anchor& anchor) {
    const Cost leading = checkpoints_.back().open.cost;
    for (const Track& track : tracks_) {
      if (track.finder.diagonal() == anchor.source) return;
      if (track.path.cost == leading && track.nextMismatch >= anchor.end) return;
    }
    MismatchFinder finder(sources_, anchor.source);
    if (anchor.start < finder.validRange().start || anchor.start >= finder.validRange().end) return;

    const uint32_t floor = std::max(finder.validRange().start, checkpoints_.front().since);
    const uint32_t matchingSince = finder.matchStart(anchor.start, floor);
    auto checkpoint = checkpoints_.rbegin();
    Copy best{};
    Cost bestCost = kUnreachable;
    Cost substitutions = 0;
    for (uint32_t start = matchingSince, withoutGain = 0;
         withoutGain < kMaxMismatchesWithoutGain;) {
      while (checkpoint->since > start) ++checkpoint;
      const Path before = bestPath(*checkpoint, start);
      const Cost cost = before.cost + sourcePrice(before, anchor.source) + substitutions;
      withoutGain = cost < bestCost ? 0 : withoutGain + 1;
      if (cost < bestCost) {
        bestCost = cost;
        best = {start, anchor.source, before};
      }
      if (start == floor || cost > bestCost + prices_.farSource + kDropMargin) break;
      const uint32_t mismatch = start - 1;
      start = finder.matchStart(mismatch, floor);
      substitutions += prices_.substitution + bitsOf(mismatch - start);
    }

    if (tracks_.size() == kMaxTracks) {
      tracks_.erase(std::ranges::max_element(tracks_, {}, costOf));
    }
    const uint32_t nextMismatch = finder.next(anchor.start);
    tracks_.push_back(
        {{bestCost, countOf(copies_), matchingSince}, nextMismatch, std::move(finder)});
    copies_.push_back(best);
    addCheckpoint(anchor.start, checkpoints_.back().closed);
  }

  /// Charges each track that has a mismatch here, and drops those that end or fall behind.
  void passMismatches(uint32_t position) {
    const auto stopsHere = [&](const Track& track) { return track.nextMismatch == position; };
    if (std::ranges::none_of(tracks_, stopsHere)) return;
    const Checkpoint& now = checkpoints_.back();
    Path closed = bestPath(now, position);
    const Cost cutoff = closed.cost + prices_.farSource + kDropMargin;
    closed.cost -= (position - closed.end) * prices_.newByte;

    for (Track& track : tracks_) {
      if (!stopsHere(track)) continue;
      OpenPath& path = track.path;
      if (path.copy == now.open.copy && sources_.alphabet() == Alphabet::Bases) {
        const auto indel = findIndel(sources_, track.finder.diagonal(), position);
        if (indel) indels_.push_back(*indel);
      }
      path.cost += prices_.substitution + bitsOf(position - path.matchingSince);
      path.matchingSince = position + 1;
      if (position < track.finder.validRange().end && path.cost <= cutoff) {
        track.nextMismatch = track.finder.next(position + 1);
      }
    }
    std::erase_if(tracks_, stopsHere);
    addCheckpoint(position + 1, closed);
  }

  static Cost costOf(const Track& track) { return track.path.cost; }

  void addCheckpoint(uint32_t since, Path closed) {
    const auto leader = std::ranges::min_element(tracks_, {}, costOf);
    checkpoints_.push_back({since, closed, leader == tracks_.end() ? OpenPath{} : leader->path});
    if (checkpoints_.size() > kMaxCheckpoints) checkpoints_.pop_front();
  }

  /// Gives the wildcards before `end` the leading track's bases, as they may become sources.
  void guessWildcards(uint32_t end) {
    const std::span<uint8_t> text = sources_.text();
    const uint32_t leader = checkpoints_.back().open.copy;
    while (sources_.alphabet() == Alphabet::Bases && nextWildcard_ < end) {
      const uint32_t start = nextWildcard_;
      uint32_t stop = start;
      while (stop < end && text[stop] == kWildcard) ++stop;
      if (leader != kNone && stop > start) {
        ByteVector guess(stop - start);
        sources_.read(copies_[leader].source, start, guess);
        for (uint32_t at = start; at < stop; ++at) text[at] |= guess[at - start];
      }
      nextWildcard_ = stop + findByte(text.subspan(stop), kWildcard);
    }
  }

  std::vector<Alignment> traceBack(Path path) const {
    std::vector<Alignment> alignments;
    for (; path.copy != kNone; path = copies_[path.copy].before) {
      const Copy& copy = copies_[path.copy];
      if (copy.start < path.end) alignments.push_back({copy.start, path.end, copy.source});
    }
    std::ranges::reverse(alignments);
    return alignments;
  }

  const Sources& sources_;
  const Prices& prices_;
  std::vector<Track> tracks_;
  std::vector<Anchor> indels_;
  std::deque<Copy> copies_;
  std::deque<Checkpoint> checkpoints_{Checkpoint{}};
  uint32_t nextWildcard_ = 0;
};

}  // namespace

std::vector<Alignment> align(const Sources& sources, std::span<const Anchor> anchors) {
  return Aligner(sources).run(anchors);
}

}  // namespace coldframe::grammar
