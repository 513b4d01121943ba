#pragma once

#include <stdexcept>

namespace coldframe {

/// Bytes that no encoder of ours could have written.
class MalformedFrame : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A decoder's check on what it has just read.
inline void requireWellFormed(bool condition, const char* fault) {
  if (!condition) throw MalformedFrame(fault);
}

/// A check on what the caller passed.
inline void requireArgument(bool condition, const char* fault) {
  if (!condition) throw std::invalid_argument(fault);
}

}  // namespace coldframe
