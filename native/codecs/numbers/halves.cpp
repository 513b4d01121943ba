#include <cstdlib>

#include "codecs/numbers/forms.h"
#include "samples/float_word.h"

namespace coldframe::numbers {
namespace {

enum HalfMap : uint8_t { kInOrder, kWholeNumbers };

/// It is its own inverse.
uint16_t orderedHalf(uint16_t word) { return word & Half::kSign ? word ^ (Half::kSign - 1) : word; }

/// Drops the bits that do not fit.
uint16_t halfOfInteger(int value) {
  if (value == 0) return 0;
  const auto magnitude = static_cast<uint32_t>(std::abs(value));
  const int top = static_cast<int>(std::bit_width(magnitude)) - 1;
  const uint32_t mantissa = magnitude << Half::kMantissaBits >> top & Half::kMantissa;
  return (value < 0 ? Half::kSign : 0) | (top + Half::kBias) << Half::kMantissaBits | mantissa;
}

bool halvesToWholeNumbers(Words<uint16_t> samples, MutableWords<int16_t> integers) {
  for (size_t place = 0; place < samples.size(); ++place) {
    const double value = Half::valueOf(samples[place]);
    if (!(std::abs(value) <= INT16_MAX)) return false;
    integers.set(place, static_cast<int16_t>(value));
    if (halfOfInteger(integers[place]) != samples[place]) return false;
  }
  return true;
}

}  // namespace

Side splitHalves(Words<uint16_t> samples, MutableWords<int16_t> integers) {
  if (halvesToWholeNumbers(samples, integers)) return {{kWholeNumbers}, {}, {}};
  for (size_t place = 0; place < samples.size(); ++place) {
    integers.set(place, static_cast<int16_t>(orderedHalf(samples[place])));
  }
  return {{kInOrder}, {}, {}};
}

void joinHalves(Words<int16_t> integers, SideStreams& side, MutableWords<uint16_t> samples) {
  const uint8_t map = side.maps.byte();
  requireWellFormed(map <= kWholeNumbers, "unknown map of half-precision floats");
  for (size_t place = 0; place < samples.size(); ++place) {
    const int16_t integer = integers[place];
    samples.set(place, map == kInOrder ? orderedHalf(integer) : halfOfInteger(integer));
  }
}

}  // namespace coldframe::numbers
