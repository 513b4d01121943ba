// A test program is a file of TEST blocks. Its one optional argument picks tests by name.
#pragma once

#include <cstdint>
#include <exception>

namespace coldframe::test {

struct Registration {
  Registration(const char* name, void (*body)()) noexcept;
};

void check(bool passed, const char* text, const char* file, int line);

template <class Error, class Body>
bool throws(const Body& body) {
  try {
    body();
  } catch (const Error&) {
    return true;
  }
  return false;
}

/// SplitMix64: the same numbers with every standard library.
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

#define TEST(name)                                                         \
  void name();                                                             \
  const ::coldframe::test::Registration name##Registration{#name, (name)}; \
  void name()

#define CHECK(...) ::coldframe::test::check((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

#define CHECK_THROWS(Error, ...) \
  CHECK(::coldframe::test::throws<Error>([&] { (void)(__VA_ARGS__); }))
