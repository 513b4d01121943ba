#pragma once

#include "simd/isa.h"
#include "testing/test.h"

namespace coldframe::test {

/// Calls `body(isa)` on each instruction set that this processor has, and names that set in any
/// failure. The fastest one is active afterwards, even if `body` fails.
template <class Body>
void onEachIsa(const Body& body) {
  struct Restore {
    ~Restore() { useIsa(supportedIsas().back()); }
  } const restore;
  for (const Isa isa : supportedIsas()) {
    INFO("instruction set: ", doctest::String(isaName(isa)));
    useIsa(isa);
    body(isa);
  }
}

}  // namespace coldframe::test
