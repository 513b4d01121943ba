// Empties the system's cache of one file, so that the next reads come from the drive.
#include <string>

#include "binding/binding.h"

#ifdef _WIN32
#include <windows.h>

#include <filesystem>
#else
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace coldframe::binding {
namespace {

#ifdef _WIN32

/// Opening a file without buffering writes out and purges what is cached of it.
bool evict(const std::string& path) {
  const std::filesystem::path wide(std::u8string(path.begin(), path.end()));
  HANDLE file = CreateFileW(wide.c_str(), GENERIC_READ,
                            FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                            OPEN_EXISTING, FILE_FLAG_NO_BUFFERING, nullptr);
  return file != INVALID_HANDLE_VALUE && CloseHandle(file);
}

#else

bool evictPages(int file) {
#ifdef POSIX_FADV_DONTNEED
  return posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED) == 0;
#else
  struct stat status {};
  if (fstat(file, &status) != 0) return false;
  const auto size = static_cast<size_t>(status.st_size);
  void* pages = mmap(nullptr, size, PROT_READ, MAP_SHARED, file, 0);
  if (pages == MAP_FAILED) return false;
  const bool evicted = msync(pages, size, MS_INVALIDATE) == 0;
  munmap(pages, size);
  return evicted;
#endif
}

/// Pages that have not been written out stay, so the caller syncs first.
bool evict(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return false;
  const bool evicted = evictPages(file);
  close(file);
  return evicted;
}

#endif

/// The argument is the file's path, as bytes.
Napi::Value evictFromCache(const Napi::CallbackInfo& info) {
  const auto path = spanOf<char>(info[0]);
  return Napi::Boolean::New(info.Env(), evict({path.begin(), path.end()}));
}

const Exports fileCacheExports{{"evictFromCache", evictFromCache}};

}  // namespace
}  // namespace coldframe::binding
