#include "core/isa.h"

#include <stdexcept>

#include "test/harness.h"

namespace coldframe {
namespace {

TEST(everySupportedInstructionSetCanBeChosen) {
  for (const Isa isa : supportedIsas()) {
    useIsa(isaNamed(isaName(isa)));
    CHECK(activeIsa() == isa);
  }
}

TEST(anUnknownInstructionSetIsRefused) { CHECK_THROWS(std::invalid_argument, isaNamed("mmx")); }

}  // namespace
}  // namespace coldframe
