// Takes a file lock that the system drops when its process dies, which Node does not offer. The
// lock is on a byte far past the end of the file, as Windows and SMB would otherwise block readers
// too.
#include <string>

#include "binding/binding.h"

#ifdef _WIN32
#include "binding/windows_files.h"
#else
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#endif

namespace coldframe::binding {
namespace {

constexpr int64_t kHeldByAnother = -1;
constexpr int64_t kUnavailable = -2;
[[maybe_unused]] constexpr int64_t kLockedByte = int64_t{1} << 62;

#ifdef _WIN32

int64_t acquire(const std::string& path) {
  HANDLE file = openShared(path);
  if (file == INVALID_HANDLE_VALUE) return kUnavailable;
  if (LockFile(file, 0, static_cast<DWORD>(kLockedByte >> 32), 1, 0)) {
    return reinterpret_cast<intptr_t>(file);
  }
  const bool held = GetLastError() == ERROR_LOCK_VIOLATION;
  CloseHandle(file);
  return held ? kHeldByAnother : kUnavailable;
}

void release(int64_t handle) {
  // Closing alone frees the lock only when the system gets round to it.
  UnlockFile(reinterpret_cast<HANDLE>(handle), 0, static_cast<DWORD>(kLockedByte >> 32), 1, 0);
  CloseHandle(reinterpret_cast<HANDLE>(handle));
}

#else

bool tryLock(int file) {
// The headers of macOS name these locks too, but not all of its releases and drives have them.
#if defined(F_OFD_SETLK) && !defined(__APPLE__)
  struct flock range {};
  range.l_type = F_WRLCK;
  range.l_whence = SEEK_SET;
  range.l_start = kLockedByte;
  range.l_len = 1;
  return fcntl(file, F_OFD_SETLK, &range) == 0;
#else
  return flock(file, LOCK_EX | LOCK_NB) == 0;
#endif
}

int64_t acquire(const std::string& path) {
  const int file = open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return kUnavailable;
  if (tryLock(file)) return file;
  const bool held = errno == EAGAIN || errno == EACCES;
  close(file);
  return held ? kHeldByAnother : kUnavailable;
}

void release(int64_t handle) { close(static_cast<int>(handle)); }

#endif

Napi::Value lockFile(const Napi::CallbackInfo& info) {
  const auto path = spanOf<char>(info[0]);
  return numberOf(info.Env(), acquire({path.begin(), path.end()}));
}

Napi::Value unlockFile(const Napi::CallbackInfo& info) {
  release(uint32Of(info[0]));
  return info.Env().Undefined();
}

const Exports fileLockExports{{"lockFile", lockFile}, {"unlockFile", unlockFile}};

}  // namespace
}  // namespace coldframe::binding
