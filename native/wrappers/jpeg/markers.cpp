#include "wrappers/jpeg/markers.h"

#include <algorithm>
#include <numeric>

#include "wrappers/jpeg/stuffing.h"

namespace coldframe::jpeg {
namespace {

enum Marker {
  kFirstFrame = 0xc0,
  kLosslessFrame = 0xc3,
  kHuffmanTables = 0xc4,
  kArithmeticTables = 0xcc,
  kLastFrame = 0xcf,
  kStartOfImage = 0xd8,
  kEndOfImage = 0xd9,
  kStartOfScan = 0xda,
  kRestartInterval = 0xdd,
  kApplication8 = 0xe8,
  kLsFrame = 0xf7,
  kLsPresets = 0xf8,
};

Bytes takeFrom(Bytes& rest, size_t count, const char* fault = "a marker segment is too short") {
  requireWellFormed(count <= rest.size(), fault);
  const Bytes taken = rest.first(count);
  rest = rest.subspan(count);
  return taken;
}

uint32_t bigEndian(Bytes bytes) {
  uint32_t value = 0;
  for (const uint8_t byte : bytes) value = value << 8 | byte;
  return value;
}

int takeField(Bytes& rest, size_t bytes) {
  return static_cast<int>(bigEndian(takeFrom(rest, bytes)));
}

/// Passes over fill bytes, stray bytes and the markers that have no segment.
int takeMarker(Bytes& rest) {
  for (uint8_t previous = 0;;) {
    const uint8_t code = takeFrom(rest, 1, "it ends too soon")[0];
    const bool isMarker = previous == kMarkerStart && code >= kFirstFrame && code != kMarkerStart;
    if (isMarker && (code <= kLastFrame || code > kStartOfImage)) return code;
    previous = code;
  }
}

const char* faultOfFrame(int marker) {
  if (marker == kLsFrame) return "it is JPEG-LS, not lossless JPEG";
  if (marker == kLosslessFrame) return "it is lossless JPEG, not JPEG-LS";
  return marker % 4 == 3 ? "it is hierarchical or arithmetic JPEG" : "it is lossy JPEG";
}

}  // namespace

Bytes MarkerReader::readToScan(Bytes& rest) {
  const Bytes all = rest;
  requireWellFormed(codedCount_ > 0 || (rest.size() >= 2 && bigEndian(rest.first(2)) == 0xffd8),
                    "it is not JPEG");
  for (int marker = 0; marker != kStartOfScan;) {
    marker = takeMarker(rest);
    requireWellFormed(marker != kEndOfImage, "it ends too soon");
    const uint32_t length = bigEndian(takeFrom(rest, 2, "it ends too soon"));
    requireWellFormed(length >= 2, "a marker segment is too short");
    readSegment(marker, takeFrom(rest, length - 2, "it ends too soon"));
  }
  return all.first(all.size() - rest.size());
}

void MarkerReader::readSegment(int marker, Bytes body) {
  constexpr uint32_t kColourTransformTag = 0x6d726678;  // "mrfx"
  if (marker == kHuffmanTables) {
    readHuffmanTables(body);
  } else if ((marker <= kLastFrame && marker != kArithmeticTables) || marker == kLsFrame) {
    readFrame(marker, body);
  } else if (marker == kStartOfScan) {
    readScanHeader(body);
  } else if (marker == kRestartInterval) {
    requireWellFormed(body.size() >= 2 && body.size() <= 4, "its restart interval is malformed");
    restartInterval_ = bigEndian(body);
  } else if (marker == kLsPresets && takeField(body, 1) == 1) {
    scan_.presets.maxValue = takeField(body, 2);
    for (int& threshold : scan_.presets.thresholds) threshold = takeField(body, 2);
    scan_.presets.reset = takeField(body, 2);
  } else if (marker == kApplication8 && body.size() == 5 &&
             bigEndian(body.first(4)) == kColourTransformTag) {
    scan_.colourTransform = body[4];
  }
}

void MarkerReader::readFrame(int marker, Bytes body) {
  requireWellFormed(marker == (process_ == Process::kLs ? kLsFrame : kLosslessFrame),
                    faultOfFrame(marker));
  requireWellFormed(scan_.frameComponents == 0, "it has two frame headers");
  scan_.precision = takeField(body, 1);
  requireWellFormed(scan_.precision >= 2 && scan_.precision <= 16,
                    "its precision is not 2 to 16 bits");
  const int height = takeField(body, 2);
  scan_.height = height > 0 ? height : static_cast<int>(layout_.rows);
  scan_.width = takeField(body, 2);
  scan_.frameComponents = takeField(body, 1);
  requireWellFormed(static_cast<uint32_t>(scan_.frameComponents) == layout_.components &&
                        static_cast<size_t>(scan_.width) * scan_.height == layout_.pixels(),
                    "its size is not that of the image");
  for (int place = 0; place < scan_.frameComponents; place++) {
    const Bytes fields = takeFrom(body, 3);
    frame_[place] = {fields[0], fields[1]};
    requireWellFormed(frame_[place].sampling == frame_[0].sampling, "its colours are subsampled");
  }
}

void MarkerReader::readHuffmanTables(Bytes body) {
  constexpr size_t kCounts = 16;
  while (body.size() > kCounts) {
    const size_t slot = takeField(body, 1);
    const size_t symbols = std::accumulate(body.begin(), body.begin() + kCounts, size_t{0});
    const Bytes table = takeFrom(body, kCounts + symbols);
    if (slot < huffmanTables_.size()) huffmanTables_[slot] = table;
  }
}

void MarkerReader::readScanHeader(Bytes body) {
  scan_.componentCount = takeField(body, 1);
  requireWellFormed(
      scan_.componentCount > 0 && scan_.componentCount <= scan_.frameComponents - codedCount_,
      "a scan does not match its frame");
  requireWellFormed(scan_.componentCount == 1 || frame_[0].sampling == 0x11,
                    "its colours are subsampled");
  const std::span<FrameComponent> frame(frame_.data(), scan_.frameComponents);
  for (int index = 0; index < scan_.componentCount; index++) {
    const int id = takeField(body, 1);
    const auto isFree = [](const FrameComponent& each) { return !each.isCoded; };
    auto found = std::find_if(frame.begin(), frame.end(), [&](const FrameComponent& each) {
      return isFree(each) && each.id == id;
    });
    // Some writers number the components from 0 in one header and from 1 in the other.
    if (found == frame.end()) found = std::find_if(frame.begin(), frame.end(), isFree);
    found->isCoded = true;
    scan_.components[index] = {static_cast<int>(found - frame.begin()),
                               huffmanTables_[takeField(body, 1) >> 4]};
  }
  codedCount_ += scan_.componentCount;
  scan_.selection = takeField(body, 1);
  scan_.interleaving = takeField(body, 1);
  scan_.pointTransform = takeField(body, 1) & 15;

  const uint64_t unitsPerRow = process_ == Process::kLs ? 1 : scan_.width;
  const bool restarts = restartInterval_ > 0 && restartInterval_ < unitsPerRow * scan_.height;
  requireWellFormed(!restarts || restartInterval_ % unitsPerRow == 0, "it restarts within a row");
  scan_.intervalRows = restarts ? static_cast<int>(restartInterval_ / unitsPerRow) : scan_.height;
}

}  // namespace coldframe::jpeg
