#include "codecs/numbers/formula.h"

#include <algorithm>
#include <array>
#include <vector>

#include "samples/side_stream.h"

namespace coldframe::numbers {
namespace {

constexpr size_t kTestedValues = 48;
/// Where floats lie closer than this to each other's counts, rounding hides the counts.
constexpr double kLeastFloatsInStep = 8;

/// Corrects a line by what it leaves over. A fused multiply-add leaves that unrounded. Small values
/// were rounded less, and so weigh more.
Grid refined(Grid line, std::span<const double> values, double scale) {
  const Grid unscaled{line.origin / scale, line.step / scale};
  const auto weightOf = [&](double value) {
    const double steps = 1 + std::abs(value) / line.step;
    return 1 / (steps * steps);
  };
  double weights = 0;
  double meanIndex = 0;
  for (const double value : values) {
    weights += weightOf(value);
    meanIndex += weightOf(value) * line.indexOf(value);
  }
  meanIndex /= weights;
  double errors = 0;
  double products = 0;
  double squares = 0;
  for (const double value : values) {
    const double index = line.indexOf(value);
    const double error = std::fma(-index, unscaled.step, value / scale) - unscaled.origin;
    errors += weightOf(value) * error;
    products += weightOf(value) * (index - meanIndex) * error;
    squares += weightOf(value) * (index - meanIndex) * (index - meanIndex);
  }
  const double slope = products / squares;
  return {unscaled.origin + (errors / weights - slope * meanIndex), unscaled.step + slope};
}

/// An offset that was computed from the ends of a range has lost its last bits to them.
double withoutLastBits(double value, double step) {
  constexpr int kKeptBits = 39;
  if (!std::isnormal(step)) return value;
  const double unit = std::ldexp(1.0, std::ilogb(step) - kKeptBits);
  return std::round(value / unit) * unit;
}

/// A header states a number in a few decimal digits.
double inFewDigits(double value) {
  constexpr double kLeastMantissa = 1e5;
  constexpr double kMaxScale = 1e22;
  double scale = 1;
  while (std::abs(value) * scale < kLeastMantissa && scale < kMaxScale) scale *= 10;
  return std::round(value * scale) / scale;
}

double asSingle(double value) { return static_cast<float>(value); }

std::array<double, 7> likelyFactors(double estimate) {
  const double below = std::nextafter(estimate, 0.0);
  const double above = std::nextafter(estimate, HUGE_VAL);
  return {inFewDigits(estimate),
          asSingle(estimate),
          estimate,
          below,
          above,
          std::nextafter(below, 0.0),
          std::nextafter(above, HUGE_VAL)};
}

/// Keeps the formula that misses some of the values by the fewest bits.
template <class Word>
class FormulaSearch {
 public:
  explicit FormulaSearch(std::span<const double> values) : values_(values) {
    const size_t count = std::min(values.size(), kTestedValues);
    for (size_t at = 0; at < count; ++at) tested_.push_back(values[at * values.size() / count]);
    const auto isSingle = [](double value) { return asSingle(value) == value; };
    if (std::ranges::all_of(values, isSingle)) rounding_ = Formula::kSingleResult;
    smallest_ = std::ranges::min(values, {}, [](double value) { return std::abs(value); });
  }

  bool hasRoomFor(double step) const {
    const double largest = std::max(-values_.front(), values_.back());
    const int mantissaBits =
        rounding_ ? FloatWord<uint32_t>::kMantissaBits : FloatWord<Word>::kMantissaBits;
    return step >= kLeastFloatsInStep * std::ldexp(1.0, std::ilogb(largest) - mantissaBits);
  }

  /// Tries the orders of arithmetic that readers use, with the count 0 at the grid's origin.
  void tryAround(Grid grid, double scale) {
    if (leastBits_ == 0) return;
    const Grid line = refined(grid, values_, scale);
    const double count = grid.indexOf(smallest_);
    const double shift = line.origin / line.step;
    const double halfSteps = std::round(2 * shift) / 2;
    for (const double gain : likelyFactors(line.step)) {
      const double offset = smallest_ / scale - count * gain;
      for (const double one :
           {0.0, inFewDigits(offset), offset, withoutLastBits(offset, gain), line.origin}) {
        consider({rounding_, 0, gain, one, scale}, grid);
        if (!rounding_) continue;
        consider({Formula::kSingleProduct | Formula::kSingleResult, 0, gain, asSingle(one), scale},
                 grid);
      }
      for (const double one : {halfSteps, withoutLastBits(offset / gain, 1)}) {
        consider({rounding_, one, gain, 0, scale}, grid);
      }
    }
    for (const double divisor : likelyFactors(1 / line.step)) {
      consider({static_cast<uint8_t>(rounding_ | Formula::kDivides), halfSteps, divisor, 0, scale},
               grid);
    }
  }

  std::optional<Conversion> best;

 private:
  void consider(const Formula& formula, Grid grid) {
    if (!formula.isSound()) return;
    size_t bits = 0;
    for (size_t at = 0; at < tested_.size() && bits < leastBits_; ++at) {
      const Word word = FloatWord<Word>::nearest(tested_[at]);
      bits += std::bit_width(zigzag64(formula.distanceTo(word, grid.indexOf(tested_[at]))));
    }
    if (bits >= leastBits_) return;
    leastBits_ = bits;
    best = {formula, grid};
  }

  std::span<const double> values_;
  std::vector<double> tested_;
  uint8_t rounding_ = 0;
  double smallest_;
  size_t leastBits_ = SIZE_MAX;
};

}  // namespace

template <class Word>
std::optional<Conversion> findConversion(std::span<const double> probes) {
  const std::vector<double> values = withoutStrays(probes);
  const std::optional<Grid> line = fittedGrid(values);
  if (!line || !std::isnormal(line->step) || line->step < 0) return {};
  FormulaSearch<Word> search(values);
  if (!search.hasRoomFor(line->step)) return {};
  const double belowZero = std::floor(-line->origin / line->step);
  // Readers give volts where a header states microvolts or millivolts.
  for (const double scale : {1.0, 1e-6, 1e-3}) {
    for (const double index : {belowZero, belowZero + 1}) {
      search.tryAround({line->at(index), line->step}, scale);
    }
  }
  return search.best;
}

template std::optional<Conversion> findConversion<uint32_t>(std::span<const double>);
template std::optional<Conversion> findConversion<uint64_t>(std::span<const double>);

}  // namespace coldframe::numbers
