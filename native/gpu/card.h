// Finds the visible cards, and pins memory for them.
#pragma once

#include <string>

#include "common/bytes.h"

namespace coldframe::gpu {

/// Throws DeviceError if there is none.
int countCards();

/// Throws DeviceError if the card is too old.
std::string nameOfCard(int card);

/// Lets the calling thread's card copy from this memory directly, for the life of the process.
void pinForGood(MutableBytes memory);

/// Holds slots in a program that has no region.
class PinnedMemory {
 public:
  explicit PinnedMemory(size_t bytes);
  ~PinnedMemory();
  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;

  MutableBytes bytes() const { return bytes_; }

 private:
  void* allocation_ = nullptr;
  MutableBytes bytes_;
};

}  // namespace coldframe::gpu
