// Controls what the system caches of one file.
#include <string>

#include "binding/binding.h"

#ifdef _WIN32
#include "binding/windows_files.h"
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
  HANDLE file = openShared(path, FILE_FLAG_NO_BUFFERING);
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

/// Starts writing out a file's changed pages, given its descriptor. The next write to one of them
/// through a mapping then renews the file's times.
Napi::Value startWriteBack(const Napi::CallbackInfo& info) {
#ifdef __linux__
  sync_file_range(static_cast<int>(uint32Of(info[0], INT32_MAX)), 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
  return info.Env().Undefined();
}

const Exports fileCacheExports{{"evictFromCache", evictFromCache},
                               {"startWriteBack", startWriteBack}};

}  // namespace
}  // namespace coldframe::binding
