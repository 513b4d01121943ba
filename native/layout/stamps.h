// Finds the stamps (tags, times, counters) that lie between the records of samples of any type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace coldframe::layout {

/// Something that comes back every `period` bytes, and one of its places.
struct Recurrence {
  size_t period;
  size_t place;
};

/// Returns the periods, of at least `shortest`, with which a word of up to eight bytes recurs
/// through much of `bytes`. The one that reaches furthest comes first.
std::vector<Recurrence> findRecurrences(std::span<const uint8_t> bytes, size_t shortest,
                                        size_t wordBytes);

struct Stamp {
  size_t start = 0;
  size_t length = 0;
};

/// Returns the stamp near a recurrence whose removal best joins the frames around it, or one of no
/// length. A frame is one sample of each channel, or one row.
Stamp locateStamp(std::span<const uint8_t> bytes, Recurrence near, size_t frameBytes);

}  // namespace coldframe::layout
