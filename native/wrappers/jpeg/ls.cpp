// The scans of JPEG-LS without loss: ITU-T T.87, annexes A and B.
#include "wrappers/jpeg/colours.h"
#include "wrappers/jpeg/ls_codes.h"
#include "wrappers/jpeg/scan_coder.h"

namespace coldframe::jpeg {
namespace {

enum Interleaving { kByLine = 1, kBySample = 2 };

/// `shape` holds the three quantised gradients, as the digits of a number in base 9.
template <class Coder>
[[gnu::always_inline]] inline int codeRegular(Coder& coder, RegularContext* contexts, int shape,
                                              int left, int above, int corner, uint16_t& value) {
  const int sign = shape >> 31;
  RegularContext& context = contexts[withSign(shape, sign)];
  const int lower = std::min(left, above);
  const int median = std::min(std::max(left + above - corner, lower), left + above - lower);
  const int corrected = median + withSign(context.correction, sign);
  return coder.regular(context, std::min(std::max(corrected, 0), coder.parameters.maxValue), sign,
                       value);
}

class LsCoder final : public ScanCoder {
 public:
  LsCoder(const Scan& scan, int dialect)
      : parameters_(lsParametersOf(scan, dialect)),
        width_(scan.width),
        count_(scan.componentCount),
        isBySample_(count_ > 1 && scan.interleaving == kBySample),
        above_(scan.rowSamples() + 2 * static_cast<size_t>(count_)),
        current_(above_.size()) {
    requireWellFormed(scan.selection == 0, "it is lossy JPEG-LS");
    requireWellFormed(count_ == 1 || isBySample_ || scan.interleaving == kByLine,
                      "its interleave mode is unknown");
    const bool fillsWords = parameters_.maxValue == 0xff || parameters_.maxValue == 0xffff;
    if (count_ == 3 && fillsWords && scan.colourTransform <= 3)
      colourTransform_ = scan.colourTransform;
    fillRegions();
  }

  void restart() override {
    const auto magnitudes = static_cast<uint32_t>(std::max(2, (parameters_.range() + 32) / 64));
    contexts_.fill({magnitudes, 0, 1, 0, static_cast<int16_t>(golombOrder(1, magnitudes))});
    interruptions_ = {{{0, magnitudes}, {1, magnitudes}}};
    runs_ = {};
    std::fill(above_.begin(), above_.end(), 0);
  }

  void decode(BitSource& source, Row row) override {
    LsDecoder decoder{parameters_, source};
    codeRow(decoder);
    source = decoder.source;
    std::copy_n(&above_[count_], row.size(), row.begin());
    if (colourTransform_ != 0) undoColourTransform(colourTransform_, parameters_.maxValue, row);
  }

  void encode(Row row, BitSink& sink) override {
    uint16_t highest = 0;
    for (const uint16_t value : row) highest = std::max(highest, value);
    requireWellFormed(highest <= parameters_.maxValue, "its samples exceed their maximum");
    if (colourTransform_ != 0) applyColourTransform(colourTransform_, parameters_.maxValue, row);
    std::copy(row.begin(), row.end(), &current_[count_]);
    LsEncoder encoder{parameters_, sink};
    codeRow(encoder);
    sink = encoder.sink;
  }

 private:
  void fillRegions() {
    const int most = parameters_.maxValue;
    const auto [low, middle, high] = parameters_.thresholds;
    regions_.resize(2 * most + 1);
    const std::array starts{1, low, middle, high, most + 1};
    for (int region = 1; region <= 4; region++) {
      const int from = std::min(starts[region - 1], most + 1);
      const int to = std::min(starts[region], most + 1);
      std::fill_n(regions_.begin() + most + from, to - from, region);
      std::fill_n(regions_.begin() + (most + 1 - to), to - from, -region);
    }
  }

  /// Codes `current_`, which then becomes `above_`. Each has a spare pixel at either end.
  template <class Coder>
  void codeRow(Coder& coder) {
    std::copy_n(&above_[count_], count_, current_.begin());
    std::copy_n(above_.end() - 2 * count_, count_, above_.end() - count_);
    if (isBySample_) {
      codePixels(coder);
    } else {
      for (int index = 0; index < count_; index++) codeLine(coder, index);
    }
    above_.swap(current_);
  }

  /// Codes one component, with a copy of the coder that can stay in registers.
  template <class Coder>
  void codeLine(Coder& shared, int index) {
    Coder coder = shared;
    const ptrdiff_t stride = count_;
    const int16_t* region = &regions_[parameters_.maxValue];
    const uint16_t* upper = &above_[stride + index];
    uint16_t* value = &current_[stride + index];
    const uint16_t* end = value + stride * width_ - index;
    while (value < end) {
      int left = value[-stride];
      int corner = upper[-stride];
      int above = upper[0];
      int slope = region[above - corner];
      for (; value < end; value += stride) {
        const int ahead = upper[stride];
        const int nextSlope = region[ahead - above];
        const int shape = 81 * nextSlope + 9 * slope + region[corner - left];
        if (shape == 0) break;
        left = codeRegular(coder, contexts_.data(), shape, left, above, corner, *value);
        corner = above;
        above = ahead;
        slope = nextSlope;
        upper += stride;
      }
      if (value >= end) break;
      shared = coder;
      const auto count = static_cast<int>((end + index - value) / stride);
      const ptrdiff_t step =
          stride * codeRun(shared, runs_[index], {value, count, stride, 1}, upper);
      coder = shared;
      if (step == stride * count) break;
      value += step;
      upper += step;
    }
    shared = coder;
  }

  template <class Coder>
  void codePixels(Coder& coder) {
    const int16_t* region = &regions_[parameters_.maxValue];
    for (int x = 0; x < width_;) {
      const uint16_t* upper = &above_[(x + 1) * count_];
      uint16_t* pixel = &current_[(x + 1) * count_];
      std::array<int, ImageLayout::kMaxComponents> shapes{};
      int anyShape = 0;
      for (int at = 0; at < count_; at++) {
        const int corner = upper[at - count_];
        shapes[at] = 81 * region[upper[at + count_] - upper[at]] + 9 * region[upper[at] - corner] +
                     region[corner - pixel[at - count_]];
        anyShape |= shapes[at];
      }
      if (anyShape == 0) {
        x += codeRun(coder, runs_[0], {pixel, width_ - x, count_, static_cast<int>(count_)}, upper);
        continue;
      }
      for (int at = 0; at < count_; at++) {
        codeRegular(coder, contexts_.data(), shapes[at], pixel[at - count_], upper[at],
                    upper[at - count_], pixel[at]);
      }
      x++;
    }
  }

  /// Codes a run and any pixel that interrupts it, and returns how many pixels that is.
  template <class Coder>
  int codeRun(Coder& coder, RunState& state, const Pixels& pixels, const uint16_t* upper) {
    const int length = coder.run(state, pixels);
    if (length == pixels.count) return length;
    const ptrdiff_t start = length * pixels.stride;
    for (int at = 0; at < pixels.components; at++) {
      const int left = pixels.first[at - pixels.stride];
      const int above = upper[start + at];
      coder.interruption(interruptions_[!isBySample_ && left == above ? 1 : 0], above,
                         left > above ? -1 : 0, parameters_.codeLimit - state.order() - 1,
                         pixels.first[start + at]);
    }
    coder.requireBreak(pixels, length);
    state.shorten();
    return length + 1;
  }

  LsParameters parameters_;
  int width_;
  ptrdiff_t count_;
  bool isBySample_;
  int colourTransform_ = 0;
  std::vector<uint16_t> above_;
  std::vector<uint16_t> current_;
  /// The region, from -4 to 4, of each gradient from `-maxValue` up.
  std::vector<int16_t> regions_;
  std::array<RegularContext, 365> contexts_{};
  std::array<InterruptionContext, 2> interruptions_{};
  std::array<RunState, ImageLayout::kMaxComponents> runs_{};
};

}  // namespace

std::unique_ptr<ScanCoder> lsCoder(const Scan& scan, int dialect) {
  return std::make_unique<LsCoder>(scan, dialect);
}

}  // namespace coldframe::jpeg
