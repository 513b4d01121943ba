#pragma once

#include <cstdlib>

#include "common/bytes.h"
#include "simd/isa.h"

namespace coldframe::test {

inline void expect(bool holds) {
  if (!holds) std::abort();
}

/// Lets the input's next byte choose among this processor's instruction sets.
inline void chooseIsa(ByteReader& input) {
  static const std::vector<Isa> isas = supportedIsas();
  useIsa(isas[input.byte() % isas.size()]);
}

}  // namespace coldframe::test
