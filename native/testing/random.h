#pragma once

#include <cstdint>

namespace coldframe::test {

/// This is SplitMix64, which gives the same numbers with every standard library.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    state_ += 0x9e3779b97f4a7c15;
    uint64_t mixed = (state_ ^ (state_ >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  uint32_t below(uint64_t limit) { return static_cast<uint32_t>(next() % limit); }

 private:
  uint64_t state_;
};

}  // namespace coldframe::test
