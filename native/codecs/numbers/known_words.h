#pragma once

#include <cstdint>
#include <vector>

#include "codecs/numbers/formula.h"

namespace coldframe::numbers {

/// Remembers the words of the counts that one formula has met.
template <class Word>
class KnownWords {
 public:
  void use(const Formula& formula) {
    if (formula != formula_) ++generation_;
    formula_ = formula;
  }

  /// `learn` gives the word of a count that is not known.
  template <class Learn>
  Word wordOf(int32_t count, const Learn& learn) {
    Slot& slot = slots_[static_cast<uint16_t>(count)];
    if (slot.generation != generation_ || slot.count != count) slot = {generation_, count, learn()};
    return slot.word;
  }

 private:
  struct Slot {
    uint32_t generation;
    int32_t count;
    Word word;
  };
  std::vector<Slot> slots_ = std::vector<Slot>(UINT16_MAX + 1);
  Formula formula_;
  uint32_t generation_ = 1;
};

}  // namespace coldframe::numbers
