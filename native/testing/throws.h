#pragma once

namespace coldframe::test {

/// Returns whether `body` throws an `Error`. It is for inputs that may or may not be refused.
template <class Error, class Body>
bool throws(const Body& body) {
  try {
    body();
  } catch (const Error&) {
    return true;
  }
  return false;
}

}  // namespace coldframe::test
