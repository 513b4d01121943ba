#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>

namespace coldframe {

/// This is working memory to keep in a `thread_local`, since faulting in fresh pages for every
/// frame costs as much as coding it. It starts as zeros and is aligned for vectors. Only the pages
/// that are touched use physical memory.
template <class T>
class Scratch {
 public:
  /// Returns a buffer of `count` elements. Its contents are kept from the last call, unless it has
  /// to grow.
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
