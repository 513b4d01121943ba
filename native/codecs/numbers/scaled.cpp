// Codes floats that a formula made from counts. Equal counts gave equal floats, so where the
// formula is not quite the writer's, each count needs its correction only once.
#include <numeric>
#include <utility>
#include <vector>

#include "codecs/numbers/forms.h"
#include "codecs/numbers/formula.h"
#include "codecs/numbers/known_words.h"
#include "common/append.h"
#include "common/least_squares.h"
#include "samples/float_grid.h"

namespace coldframe::numbers {
namespace {

constexpr size_t kProbesOfEachKind = 256;
constexpr size_t kSurveyedGroups = 4;
constexpr double kBitsWithoutGrid = 8;
/// Fewer distinct values say nothing of their step.
constexpr size_t kLeastSpacedValues = 16;
/// At most one sample in this many may lie off its grid.
constexpr size_t kSamplesPerStray = 16;

/// Returns distinct finite values, sorted: some from all over a group, and a run of neighbours.
template <class Word>
std::vector<double> probesOf(Words<Word> samples, Groups groups, size_t group) {
  const size_t size = groups.sizeOf(group, samples.size());
  std::vector<double> values;
  const auto probe = [&](size_t index) {
    const Word word = samples[groups.placeOf(group, index)];
    const double value = FloatWord<Word>::valueOf(word);
    // Zero often pads a recording or masks a volume, whatever the grid.
    if (FloatWord<Word>::isFinite(word) && value != 0) values.push_back(value);
  };
  for (size_t at = 0; at < size; at += size / kProbesOfEachKind | 1) probe(at);
  for (size_t at = size / 2; at < std::min(size / 2 + kProbesOfEachKind, size); ++at) probe(at);
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

/// Estimates the bits that a sample's correction would take on the codecs' own grids.
template <class Word>
double bitsOnPlainGrid(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  double least = kBitsWithoutGrid;
  for (const Grid grid : plausibleGrids(values)) {
    double bits = 0;
    double corrected = 0;
    for (const double value : values) {
      const Word word = FloatWord<Word>::nearest(value);
      const uint64_t correction = zigzag64(correctionAt(grid, grid.indexOf(value), word));
      bits += static_cast<double>(std::bit_width(correction));
      corrected += correction != 0;
    }
    if (corrected > 0) bits += corrected * (1 + portableLog2(count / corrected));
    least = std::min(least, bits / count);
  }
  return least;
}

/// Looks at a few groups, so that floats which gain nothing here cost little time.
template <class Word>
double likelyBitsSaved(Words<Word> samples, Groups groups) {
  const size_t surveyed = std::min(groups.count, kSurveyedGroups);
  constexpr double kSameStep = 1e-3;
  double bits = 0;
  std::optional<Grid> first;
  for (size_t at = 0; at < surveyed; ++at) {
    const size_t group = (2 * at + 1) * groups.count / (2 * surveyed);
    const auto values = withoutStrays(probesOf(samples, groups, group));
    const std::optional<Grid> grid = fittedGrid(values);
    if (!grid) continue;
    if (!first) first = grid;
    if (groups.areSlices && std::abs(grid->step / first->step - 1) > kSameStep)
      return kBitsWithoutGrid;
    const bool areSingles = std::ranges::all_of(
        values, [](double value) { return static_cast<float>(value) == value; });
    bits += areSingles ? bitsOnPlainGrid<uint32_t>(values) : bitsOnPlainGrid<Word>(values);
  }
  return bits / static_cast<double>(surveyed);
}

/// Tells whether the values lie on the grid, and on no coarser one.
bool holdsAll(const std::optional<Conversion>& conversion, std::span<const double> values) {
  if (!conversion) return false;
  size_t strays = 0;
  int64_t commonStep = 0;
  for (const double value : values) {
    const double index = conversion->grid.indexOf(value);
    strays += !conversion->isNear(value, index);
    commonStep =
        std::gcd(commonStep, static_cast<int64_t>(index - conversion->grid.indexOf(values[0])));
  }
  return strays <= values.size() / kSamplesPerStray &&
         (commonStep == 1 || values.size() < kLeastSpacedValues);
}

template <class Word>
class ScaledWriter {
 public:
  ScaledWriter(Words<Word> samples, Groups groups, MutableWords<int32_t> integers)
      : samples_(samples), groups_(groups), integers_(integers) {}

  /// Returns false once too many samples have been exceptions.
  bool add(size_t group, const Conversion& conversion) {
    const Formula& formula = conversion.formula;
    known_.use(formula);
    ByteVector exceptions;
    size_t exceptionCount = 0;
    size_t gap = 0;
    int32_t count = 0;
    groups_.each(group, samples_.size(), [&](size_t place) {
      const Word word = samples_[place];
      const double value = FloatWord<Word>::valueOf(word);
      const double index = conversion.grid.indexOf(value);
      const auto learn = [&] {
        appendVarint(side.remainders, zigzag64(formula.distanceTo(word, index)));
        return word;
      };
      // A negative zero would take the place of the more common positive one.
      const bool isNear = conversion.isNear(value, index) && word != FloatWord<Word>::kSign;
      if (isNear || value == 0) count = static_cast<int32_t>(index);
      integers_.set(place, count);
      if (isNear && known_.wordOf(count, learn) == word) return void(++gap);
      appendVarint(exceptions, std::exchange(gap, 0));
      appendFixed(exceptions, word);
      ++exceptionCount;
      // Repeats, such as a masked background or a trigger channel, cost next to nothing.
      strays_ += std::exchange(lastException_, word) != word;
    });
    side.maps.push_back(formula.flags);
    for (const double field : {formula.shift, formula.gain, formula.offset, formula.scale}) {
      appendFixed(side.maps, field);
    }
    appendVarint(side.maps, exceptionCount);
    appendBytes(side.maps, exceptions);
    return strays_ <= samples_.size() / kSamplesPerStray;
  }

  Side side;

 private:
  Words<Word> samples_;
  Groups groups_;
  MutableWords<int32_t> integers_;
  KnownWords<Word> known_;
  Word lastException_ = 0;
  size_t strays_ = 0;
};

}  // namespace

template <class Word>
std::optional<Side> splitScaled(Words<Word> samples, Groups groups,
                                MutableWords<int32_t> integers) {
  constexpr double kLeastBitsSaved = 1.0 / 16;
  const double bitsSaved = likelyBitsSaved(samples, groups);
  if (bitsSaved < kLeastBitsSaved) return {};

  // Groups that share a formula share its corrections too.
  const auto common = findConversion<Word>(probesOf(samples, {samples.size(), 1}, 0));
  std::optional<Conversion> last = common;
  ScaledWriter<Word> writer(samples, groups, integers);
  for (size_t group = 0; group < groups.count; ++group) {
    const std::vector<double> values = probesOf(samples, groups, group);
    if (holdsAll(common, values)) {
      last = common;
    } else if (!holdsAll(last, values)) {
      last = findConversion<Word>(values);
    }
    if (!writer.add(group, last.value_or(Conversion{{}, {0, 1}}))) return {};
  }
  writer.side.bytesOtherwise =
      static_cast<size_t>(bitsSaved * static_cast<double>(samples.size()) / 8);
  return std::move(writer.side);
}

template <class Word>
void joinScaled(Words<int32_t> integers, Groups groups, SideStreams& side,
                MutableWords<Word> samples) {
  using Format = FloatWord<Word>;
  ByteReader& maps = side.maps;
  KnownWords<Word> known;
  for (size_t group = 0; group < groups.count; ++group) {
    const Formula formula{maps.byte(), maps.fixed<double>(), maps.fixed<double>(),
                          maps.fixed<double>(), maps.fixed<double>()};
    requireWellFormed(formula.isSound(), "a formula is malformed");
    known.use(formula);
    uint64_t exceptions = maps.varint(samples.size());
    const auto nextGap = [&] { return exceptions > 0 ? maps.varint(samples.size()) : UINT64_MAX; };
    uint64_t gap = nextGap();
    groups.each(group, samples.size(), [&](size_t place) {
      if (gap-- == 0) {
        samples.set(place, maps.fixed<Word>());
        --exceptions;
        gap = nextGap();
        return;
      }
      const int32_t count = integers[place];
      samples.set(place, known.wordOf(count, [&] {
        const auto distance = static_cast<Word>(unzigzag64(side.remainders.varint(UINT64_MAX)));
        return Format::ordered(Format::ordered(Format::nearest(formula.at(count))) + distance);
      }));
    });
    requireWellFormed(exceptions == 0, "an exception lies beyond its group");
  }
}

template std::optional<Side> splitScaled(Words<uint32_t>, Groups, MutableWords<int32_t>);
template std::optional<Side> splitScaled(Words<uint64_t>, Groups, MutableWords<int32_t>);
template void joinScaled(Words<int32_t>, Groups, SideStreams&, MutableWords<uint32_t>);
template void joinScaled(Words<int32_t>, Groups, SideStreams&, MutableWords<uint64_t>);

}  // namespace coldframe::numbers
