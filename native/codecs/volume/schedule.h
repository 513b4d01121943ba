// Works out from a plan what each stream needs as it goes, and where its memory lies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "codecs/volume/plan.h"

namespace coldframe::volume {

struct Schedule {
  std::vector<Stream> streams;
  std::vector<Stage> stages;
  size_t historyWords = 0;
  size_t places = 0;
  /// In a tick every stream takes one turn, in any order or all at once.
  int32_t ticks = 0;

  explicit Schedule(const Plan& plan);

  /// Returns a sample's position in coding order, which is by stream, then step, then lane.
  uint32_t placeOf(const Layout& layout, int32_t sample) const;
};

}  // namespace coldframe::volume
