// A region is the memory that a job shares with one card's process. Only Linux has them so far.
#pragma once

#include <cstddef>

#include "common/bytes.h"

namespace coldframe::offload {

class Region {
 public:
  /// Makes a region that has no name, and takes memory only where it is used.
  explicit Region(size_t bytes);
  /// Maps the start of a region that another process made, and takes over its descriptor.
  Region(int descriptor, size_t bytes);
  ~Region();
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;

  int descriptor() const { return descriptor_; }
  MutableBytes bytes() const { return bytes_; }

 private:
  int descriptor_;
  MutableBytes bytes_;
};

}  // namespace coldframe::offload
