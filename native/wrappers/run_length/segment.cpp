#include "wrappers/run_length/segment.h"

#include <algorithm>

#include "wrappers/image.h"

namespace coldframe::run_length {
namespace {

constexpr uint8_t kRepeatsPairs = kPairOpens | kPairFollowsRepeat;

constexpr std::array<Style, 8> kWriters{{
    {kUnlessBetweenSingles, kRepeatsPairs},               // libtiff
    {kTripleOrLastPair, kFinishesRuns},                   // DCMTK
    {kTripleInWindow, kRepeatsPairs},                     // GDCM
    {kAnyPair, kRepeatsPairs | kFinishesRuns},            // pydicom
    {kSecondPairInWindow, kRepeatsPairs | kGivesUpRows},  // imagecodecs
    {kSecondPair, kRepeatsPairs | kGivesUpRows},          // older imagecodecs
    {kTripleOrLastPair, kPairOpens | kShortRepeats},      // Java's Image I/O
    {kNever, 0},
}};

/// A style that errs less often than once in this many bytes is not worth improving on.
constexpr size_t kBytesPerTolerableMiss = 4096;
/// Styles are judged on no more of a segment's packets, which bounds the time of a search.
constexpr size_t kJudgedBytes = 1 << 20;

/// Calls `onMiss` with each header that the model does not expect, and with how many it did expect
/// since the last. It stops if that returns false.
template <class OnMiss>
void findMisses(Style style, const Segment& segment, size_t rowBytes, OnMiss onMiss) {
  Model model(style, segment.content, rowBytes);
  size_t hits = 0;
  uint8_t previous = 0;
  for (size_t next = 0, at = 0; next < segment.packets.size();) {
    const uint8_t header = segment.packets[next];
    if (header == model.predict(at, previous > kEmptyPacket)) {
      hits++;
    } else {
      if (!onMiss(hits, header)) return;
      hits = 0;
    }
    next += 1 + bodyBytesOf(header);
    at += contentBytesOf(header);
    previous = header;
  }
}

class StyleSearch {
 public:
  StyleSearch(std::span<const Segment> segments, size_t rowBytes)
      : segments_(segments.begin(), segments.end()), rowBytes_(rowBytes) {
    for (Segment& segment : segments_) {
      segment.packets = segment.packets.first(std::min(segment.packets.size(), kJudgedBytes));
      tolerable_ += segment.packets.size() / kBytesPerTolerableMiss;
    }
  }

  /// Counts no further than `limit`.
  size_t missesOf(Style style, size_t limit) const {
    size_t misses = 0;
    for (const Segment& segment : segments_) {
      if (misses < limit)
        findMisses(style, segment, rowBytes_, [&](size_t, uint8_t) { return ++misses < limit; });
    }
    return misses;
  }

  void consider(Style style) {
    if (fewest_ <= tolerable_) return;
    const size_t misses = missesOf(style, fewest_);
    if (misses == fewest_) return;
    fewest_ = misses;
    best_ = style;
  }

  Style best() const { return best_; }

 private:
  std::vector<Segment> segments_;
  size_t rowBytes_;
  size_t tolerable_ = 0;
  size_t fewest_ = SIZE_MAX;
  Style best_;
};

}  // namespace

size_t expandedBytes(Bytes stored) {
  size_t total = 0;
  for (size_t next = 0; next < stored.size();) {
    const uint8_t header = stored[next];
    next += 1 + bodyBytesOf(header);
    if (next <= stored.size()) total += contentBytesOf(header);
  }
  return total;
}

Bytes expand(Bytes stored, MutableBytes content) {
  size_t next = 0;
  for (size_t at = 0; at < content.size();) {
    requireWellFormed(next < stored.size(), "it ends too soon");
    const uint8_t header = stored[next++];
    const size_t length = std::min(contentBytesOf(header), content.size() - at);
    const size_t body = std::min(bodyBytesOf(header), length);
    requireWellFormed(body <= stored.size() - next, "it ends too soon");
    if (isLiteral(header)) {
      std::copy_n(&stored[next], length, &content[at]);
    } else if (length > 0) {
      std::fill_n(&content[at], length, stored[next]);
    }
    next += body;
    at += length;
  }
  return stored.first(next);
}

Style findStyle(std::span<const Segment> segments, size_t rowBytes, Bytes earlier) {
  std::vector<Style> likely(kWriters.begin(), kWriters.end());
  if (earlier.size() >= 2 && Style{earlier[0], earlier[1]}.isValid())
    likely.insert(likely.begin(), {earlier[0], earlier[1]});
  StyleSearch search(segments, rowBytes);
  // A wrong style fails early, so looking for one that is exact costs little.
  for (const Style style : likely) {
    if (search.missesOf(style, 1) == 0) return style;
  }
  for (const Style style : likely) search.consider(style);
  for (int habit = 1; habit < kHabitLimit; habit *= 2)
    search.consider({search.best().stop, static_cast<uint8_t>(search.best().habits ^ habit)});
  for (uint8_t stop = 0; stop < kStopCount; stop++) search.consider({stop, search.best().habits});
  return search.best();
}

void appendStyle(Style style, ByteVector& recipe) {
  recipe.push_back(style.stop);
  recipe.push_back(style.habits);
}

Style readStyle(ByteReader& recipe) {
  const Style style{recipe.byte(), recipe.byte()};
  requireWellFormed(style.isValid(), "its recipe names an unknown style");
  return style;
}

void appendCorrections(Style style, const Segment& segment, size_t rowBytes, ByteVector& recipe) {
  findMisses(style, segment, rowBytes, [&](size_t hits, uint8_t header) {
    appendNumber(recipe, hits + 1);
    recipe.push_back(header);
    return true;
  });
  recipe.push_back(0);
}

void appendPackets(Style style, Bytes content, size_t rowBytes, ByteReader& recipe,
                   ByteVector& output) {
  constexpr size_t kPacketRoom = 129;
  Model model(style, content, rowBytes);
  uint64_t untilCorrection = recipe.varint(UINT32_MAX);
  uint8_t header = 0;
  size_t next = output.size();
  for (size_t at = 0; at < content.size();) {
    if (untilCorrection > 0 && --untilCorrection == 0) {
      header = recipe.byte();
      untilCorrection = recipe.varint(UINT32_MAX);
    } else {
      header = model.predict(at, header > kEmptyPacket);
    }
    if (output.size() < next + kPacketRoom) output.resize(next + kPacketRoom + content.size() / 2);
    const size_t length = std::min(contentBytesOf(header), content.size() - at);
    const size_t body = std::min(bodyBytesOf(header), length);
    output[next] = header;
    std::copy_n(&content[at], body, &output[next + 1]);
    next += 1 + body;
    at += length;
  }
  requireWellFormed(untilCorrection == 0, "its recipe has corrections left over");
  output.resize(next);
}

}  // namespace coldframe::run_length
