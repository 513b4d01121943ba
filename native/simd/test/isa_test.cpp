#include "simd/isa.h"

#include <stdexcept>

#include "testing/test.h"

namespace coldframe {
namespace {

TEST_CASE("every supported instruction set can be chosen") {
  for (const Isa isa : supportedIsas()) {
    useIsa(isaNamed(isaName(isa)));
    REQUIRE(activeIsa() == isa);
  }
}

TEST_CASE("an unknown instruction set is refused") {
  REQUIRE_THROWS_AS(isaNamed("mmx"), std::invalid_argument);
}

}  // namespace
}  // namespace coldframe
