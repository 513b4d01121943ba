#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

namespace coldframe {

/// Working memory to keep in a `thread_local`, since fresh pages for every frame cost as much as
/// coding it. It starts as zeros, is aligned for vectors, and only the pages that are used are
/// real.
template <class T>
class Scratch {
 public:
  /// Room for `count` elements. What was there stays, unless the room has to grow.
  T* take(size_t count) {
    if (count > capacity_ || !memory_) {
      size_t space = count * sizeof(T) + kAlignment;
      void* start = std::calloc(space, 1);
      if (start == nullptr) throw std::bad_alloc();
      memory_.reset(start);
      aligned_ = static_cast<T*>(std::align(kAlignment, count * sizeof(T), start, space));
      capacity_ = count;
    }
    return aligned_;
  }

 private:
  static constexpr size_t kAlignment = 64;

  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };

  std::unique_ptr<void, Free> memory_;
  T* aligned_ = nullptr;
  size_t capacity_ = 0;
};

}  // namespace coldframe
