#include <numeric>

#include "codecs/numbers/forms.h"
#include "common/append.h"

namespace coldframe::numbers {
namespace {

constexpr uint8_t kMaxRemainderBytes = 4;

/// A sample is origin + step × integer + remainder.
struct WideMap {
  uint64_t origin = 0;
  uint64_t step = 1;
  uint8_t remainderBytes = 0;
};

WideMap wideMapOf(Words<uint64_t> samples, Groups groups, size_t group) {
  int64_t lowest = INT64_MAX;
  int64_t highest = INT64_MIN;
  groups.each(group, samples.size(), [&](size_t place) {
    lowest = std::min(lowest, static_cast<int64_t>(samples[place]));
    highest = std::max(highest, static_cast<int64_t>(samples[place]));
  });
  if (lowest >= INT32_MIN && highest <= INT32_MAX) return {};

  const auto origin = static_cast<uint64_t>(lowest);
  const uint64_t range = static_cast<uint64_t>(highest) - origin;
  uint64_t step = 0;
  groups.each(group, samples.size(), [&](size_t place) {
    const uint64_t distance = samples[place] - origin;
    if (step == 0 || (step > 1 && distance % step != 0)) step = std::gcd(step, distance);
  });
  step = std::max<uint64_t>(step, 1);
  if (range / step <= UINT32_MAX) return {origin - step * INT32_MIN, step};

  const int lowBits = static_cast<int>(std::bit_width(range)) - 32;
  step = uint64_t{1} << lowBits;
  return {origin - step * INT32_MIN, step, static_cast<uint8_t>((lowBits + 7) / 8)};
}

}  // namespace

Side splitWide(Words<uint64_t> samples, Groups groups, MutableWords<int32_t> integers) {
  Side side;
  for (size_t group = 0; group < groups.count; ++group) {
    const WideMap map = wideMapOf(samples, groups, group);
    appendFixed(side.maps, map.origin);
    appendFixed(side.maps, map.step);
    side.maps.push_back(map.remainderBytes);
    const uint64_t least = map.origin + map.step * INT32_MIN;
    groups.each(group, samples.size(), [&](size_t place) {
      const uint64_t distance = samples[place] - least;
      const uint64_t steps = map.step == 1 ? distance : distance / map.step;
      integers.set(place, static_cast<int32_t>(steps + INT32_MIN));
    });
    for (int byte = 0; byte < map.remainderBytes; ++byte) {
      groups.each(group, samples.size(), [&](size_t place) {
        side.remainders.push_back(((samples[place] - least) & (map.step - 1)) >> 8 * byte);
      });
    }
  }
  return side;
}

void joinWide(Words<int32_t> integers, Groups groups, SideStreams& side,
              MutableWords<uint64_t> samples) {
  for (size_t group = 0; group < groups.count; ++group) {
    const WideMap map{side.maps.fixed<uint64_t>(), side.maps.fixed<uint64_t>(), side.maps.byte()};
    requireWellFormed(map.remainderBytes <= kMaxRemainderBytes, "a remainder is too long");
    groups.each(group, samples.size(),
                [&](size_t place) { samples.set(place, map.origin + map.step * integers[place]); });
    for (int byte = 0; byte < map.remainderBytes; ++byte) {
      groups.each(group, samples.size(), [&](size_t place) {
        samples.set(place, samples[place] + (uint64_t{side.remainders.byte()} << 8 * byte));
      });
    }
  }
}

}  // namespace coldframe::numbers
