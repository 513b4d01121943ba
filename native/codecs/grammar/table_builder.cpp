#include "codecs/grammar/table_builder.h"

#include <array>

namespace coldframe::grammar {
namespace {

/// A copy that would nest too deeply is redirected to a source of at most this depth, so that later
/// copies of it can nest further.
constexpr uint32_t kRedirectedDepth = kMaxDepth / 2;
constexpr uint32_t kWindow = 16384;

/// Returns the depth of a copy of the positions from `start` up to `end`.
uint32_t copyDepth(const CopyTable& table, const Depths& depths, const Diagonal& source,
                   uint32_t start, uint32_t end) {
  const uint32_t from = source.lowestSource(start, end);
  const auto first = depths.begin() + static_cast<ptrdiff_t>(table.segmentAt(from));
  const auto last =
      depths.begin() + static_cast<ptrdiff_t>(table.segmentAt(from + end - start - 1));
  return *std::max_element(first, last + 1) + 1;
}

class TableBuilder {
 public:
  TableBuilder(const Sources& sources, std::span<const Depths> depths)
      : sources_(sources), text_(sources.text()), earlierDepths_(depths) {
    parts_.header.block = sources.ownBlock();
    parts_.header.alphabet = sources.alphabet();
  }

  BuiltTable build(std::span<const Alignment> alignments) {
    for (const Alignment& alignment : alignments) {
      addNew(alignment.start);
      while (written() < alignment.end) addAligned(alignment.source, alignment.end);
    }
    addNew(countOf(text_));
    return {std::move(parts_), std::move(depths_)};
  }

 private:
  uint32_t written() const { return parts_.header.textLength; }

  CopyTable tableOf(uint32_t block) const {
    return block == sources_.ownBlock() ? parts_.view() : sources_.table(block);
  }

  uint32_t depthOf(const Diagonal& source, uint32_t end) const {
    const bool own = source.block == sources_.ownBlock();
    return copyDepth(tableOf(source.block), own ? depths_ : earlierDepths_[source.block], source,
                     written(), end);
  }

  void addNew(uint32_t end) {
    if (end == written()) return;
    const auto bytes = text_.subspan(written(), end - written());
    if (sources_.alphabet() == Alphabet::Bases) {
      for (uint8_t& base : bytes) base &= kBaseMask;
    }
    parts_.segments.push_back(
        {written(), Segment::kNew, countOf(parts_.newBytes), countOf(parts_.patches)});
    parts_.newBytes.insert(parts_.newBytes.end(), bytes.begin(), bytes.end());
    depths_.push_back(0);
    parts_.header.textLength = end;
  }

  /// Adds an alignment, or as much of it as one copy can hold.
  void addAligned(const Diagonal& source, uint32_t end) {
    const bool ownForward = source.block == sources_.ownBlock() && !source.reversed;
    const uint32_t overlapsAt = ownForward ? written() - source.origin : end;
    const uint32_t firstEnd = std::min(end, overlapsAt);
    const size_t segmentsBefore = parts_.segments.size();
    const uint32_t start = written();
    const bool direct = addCopy(source, firstEnd, kMaxDepth);
    if (direct && firstEnd < end &&
        parts_.segments[segmentsBefore].firstPatch == parts_.patches.size()) {
      repeatWhileExact(firstEnd - start, end);
    }
  }

  /// Extends the last copy so that it overlaps itself, for as long as the text repeats exactly.
  void repeatWhileExact(uint32_t period, uint32_t end) {
    uint32_t at = written();
    for (; at < end && (sources_.isWildcard(at) || text_[at] == text_[at - period]); ++at) {
      text_[at] = text_[at - period];
    }
    parts_.header.textLength = at;
  }

  /// Adds a copy. If its source is too deep, it copies from that source's own sources instead, and
  /// returns false.
  bool addCopy(const Diagonal& source, uint32_t end, uint32_t depthLimit) {
    const uint32_t depth = depthOf(source, end);
    if (depth > depthLimit) {
      while (written() < end) redirect(source, end);
      return false;
    }
    parts_.segments.push_back(Segment::copy(written(), source, countOf(parts_.patches)));
    depths_.push_back(static_cast<uint8_t>(depth));
    while (written() < end) patchWindow(source, std::min(end - written(), kWindow));
    return true;
  }

  /// Adds the part of a copy that comes from one segment of its source.
  void redirect(const Diagonal& source, uint32_t end) {
    const CopyTable table = tableOf(source.block);
    const auto from = static_cast<uint32_t>(source.sourceOf(written()));
    const size_t index = table.segmentAt(from);
    const Segment segment = table.segments[index];
    const uint32_t period = table.periodOf(index);
    const uint32_t offset = period == 0 ? from - segment.start : (from - segment.start) % period;
    uint32_t ahead = table.endOf(index) - from;
    if (period != 0) ahead = std::min(ahead, period - offset);
    end = std::min(end, written() + (source.reversed ? offset + 1 : ahead));

    if (depthOf(source, end) <= kRedirectedDepth) {
      addCopy(source, end, kRedirectedDepth);
      return;
    }
    const Diagonal deeper = segment.diagonal();
    const auto origin = static_cast<uint32_t>(deeper.sourceOf(segment.start + offset));
    addCopy(Diagonal::through(written(), deeper.block, origin, source.reversed != deeper.reversed),
            end, kRedirectedDepth);
  }

  void patchWindow(const Diagonal& source, uint32_t count) {
    const uint32_t start = written();
    uint8_t* text = &text_[start];
    sources_.read(source, start, std::span(window_).first(count));
    for (uint32_t at = 0;; ++at) {
      at += commonPrefix(text + at, window_.data() + at, count - at);
      if (at == count) break;
      if (sources_.isWildcard(start + at)) {
        text[at] = window_[at];
      } else {
        parts_.patches.push_back(makePatch(start + at, text[at] ^ window_[at]));
      }
    }
    parts_.header.textLength += count;
  }

  const Sources& sources_;
  std::span<uint8_t> text_;
  std::span<const Depths> earlierDepths_;
  TableParts parts_;
  Depths depths_;
  std::array<uint8_t, kWindow> window_;
};

}  // namespace

BuiltTable buildTable(const Sources& sources, std::span<const Depths> depths,
                      std::span<const Alignment> alignments) {
  return TableBuilder(sources, depths).build(alignments);
}

Depths depthsOf(const CopyTable& table, std::span<const CopyTable* const> earlier,
                std::span<const Depths> depths) {
  Depths own(table.segments.size());
  for (size_t index = 0; index < own.size(); ++index) {
    const Segment& segment = table.segments[index];
    if (segment.isNew()) continue;
    const Diagonal source = segment.diagonal();
    const uint32_t period = table.periodOf(index);
    const uint32_t end = period == 0 ? table.endOf(index) : segment.start + period;
    const uint32_t depth =
        source.block == table.header.block
            ? copyDepth(table, own, source, segment.start, end)
            : copyDepth(*earlier[source.block], depths[source.block], source, segment.start, end);
    own[index] = static_cast<uint8_t>(std::min(depth, kMaxDepth));
  }
  return own;
}

Depths worstDepthsOf(const CopyTable& table) {
  Depths depths;
  for (const Segment& segment : table.segments) depths.push_back(segment.isNew() ? 0 : kMaxDepth);
  return depths;
}

}  // namespace coldframe::grammar
