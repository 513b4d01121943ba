#pragma once

#include <stdexcept>

namespace coldframe {

/// This is thrown for bytes that no encoder of ours could have written.
class MalformedFrame : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Decoders use this to check what they have just read.
inline void requireWellFormed(bool condition, const char* message) {
  if (!condition) throw MalformedFrame(message);
}

/// Functions use this to check what their caller passed.
inline void requireArgument(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

}  // namespace coldframe
