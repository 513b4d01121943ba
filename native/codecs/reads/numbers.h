// Models of the numbers in records, on the binary range coder.
#pragma once

#include <type_traits>

#include "entropy/range_coder.h"

namespace coldframe::reads {

template <class Coder>
constexpr bool kWrites = std::is_same_v<Coder, RangeEncoder>;

using CountModel = NumberModel<7>;

/// Codes any difference of two 32-bit numbers, which wraps.
class DifferenceModel {
 public:
  template <class Coder>
  uint32_t code(Coder& coder, uint32_t value, uint32_t base) {
    const uint32_t difference = value - base;
    if (isZero_.code(coder, difference == 0)) return base;
    if (isNegative_.code(coder, static_cast<int32_t>(difference) < 0))
      return base - 1 - down_.code(coder, ~difference);
    return base + 1 + up_.code(coder, difference - 1);
  }

 private:
  BitModel isZero_, isNegative_;
  NumberModel<4> down_, up_;
};

/// Codes a number that is often the expected one.
class RepeatModel {
 public:
  template <class Coder>
  uint32_t code(Coder& coder, uint32_t value, uint32_t expected) {
    wasExpected_ = isExpected_[wasExpected_].code(coder, value == expected);
    return wasExpected_ ? expected : other_.code(coder, value);
  }

 private:
  std::array<BitModel, 2> isExpected_;
  CountModel other_;
  bool wasExpected_ = false;
};

}  // namespace coldframe::reads
