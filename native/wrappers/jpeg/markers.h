// Reads the marker segments of a stream, from one scan to the next.
#pragma once

#include <array>

#include "wrappers/jpeg/jpeg.h"

namespace coldframe::jpeg {

/// JPEG-LS's preset parameters. Zero stands for the default.
struct Presets {
  int maxValue = 0;
  std::array<int, 3> thresholds{};
  int reset = 0;
};

struct ScanComponent {
  /// Its place in a pixel.
  int place = 0;
  /// Sixteen counts and the symbols, or nothing.
  Bytes huffmanTable;
};

struct Scan {
  int precision = 0;
  int width = 0;
  int height = 0;
  int frameComponents = 0;
  int componentCount = 0;
  std::array<ScanComponent, ImageLayout::kMaxComponents> components{};
  /// The predictor, or JPEG-LS's NEAR.
  int selection = 0;
  int interleaving = 0;
  int pointTransform = 0;
  /// The rows of a restart interval.
  int intervalRows = 0;
  Presets presets;
  int colourTransform = 0;

  size_t rowSamples() const { return static_cast<size_t>(width) * componentCount; }
};

class MarkerReader {
 public:
  MarkerReader(Process process, const ImageLayout& layout) : process_(process), layout_(layout) {}

  /// Whether a component has not had its scan yet.
  bool expectsScan() const {
    return scan_.frameComponents == 0 || codedCount_ < scan_.frameComponents;
  }
  /// Takes the bytes up to the end of the next scan's header from `rest`, and returns them.
  Bytes readToScan(Bytes& rest);
  const Scan& scan() const { return scan_; }

 private:
  struct FrameComponent {
    int id = 0;
    int sampling = 0;
    bool isCoded = false;
  };

  void readSegment(int marker, Bytes body);
  void readFrame(int marker, Bytes body);
  void readHuffmanTables(Bytes body);
  void readScanHeader(Bytes body);

  Process process_;
  ImageLayout layout_;
  Scan scan_;
  std::array<FrameComponent, ImageLayout::kMaxComponents> frame_{};
  std::array<Bytes, 16> huffmanTables_{};
  uint32_t restartInterval_ = 0;
  int codedCount_ = 0;
};

}  // namespace coldframe::jpeg
