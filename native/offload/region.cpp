#include "offload/region.h"

#include <cerrno>
#include <system_error>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace coldframe::offload {

#ifdef __linux__

namespace {

[[noreturn]] void failToShare(int descriptor) {
  const int error = errno;
  if (descriptor >= 0) close(descriptor);
  throw std::system_error(error, std::generic_category(), "memory cannot be shared with the GPU");
}

int newMemoryFile(size_t bytes) {
  const int descriptor = memfd_create("coldframe-gpu", MFD_CLOEXEC);
  if (descriptor < 0 || ftruncate(descriptor, static_cast<off_t>(bytes)) != 0)
    failToShare(descriptor);
  return descriptor;
}

}  // namespace

Region::Region(size_t bytes) : Region(newMemoryFile(bytes), bytes) {}

Region::Region(int descriptor, size_t bytes) : descriptor_(descriptor) {
  void* const start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (start == MAP_FAILED) failToShare(descriptor);
  bytes_ = {static_cast<uint8_t*>(start), bytes};
}

Region::~Region() {
  munmap(bytes_.data(), bytes_.size());
  close(descriptor_);
}

#else

Region::Region(size_t bytes) : Region(-1, bytes) {}
Region::Region(int descriptor, size_t /*bytes*/) : descriptor_(descriptor) {
  throw std::runtime_error("a GPU is used only on Linux");
}
Region::~Region() = default;

#endif

}  // namespace coldframe::offload
