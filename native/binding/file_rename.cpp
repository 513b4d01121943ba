// Ways to rename a file in one step that Node does not offer.
#include <cstdio>
#include <string>

#include "binding/binding.h"

#ifdef _WIN32
#include <cstddef>
#include <cstring>
#include <vector>

#include "binding/windows_files.h"
#else
#include <fcntl.h>
#endif

namespace coldframe::binding {
namespace {

bool renameWithoutReplacing(const std::string& from, const std::string& to) {
#if defined(_WIN32)
  return MoveFileExW(widePath(from).c_str(), widePath(to).c_str(), 0) != 0;
#elif defined(RENAME_EXCL)
  return renamex_np(from.c_str(), to.c_str(), RENAME_EXCL) == 0;
#elif defined(RENAME_NOREPLACE)
  return renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0;
#else
  return false;
#endif
}

/// Only if the new name is free. The arguments are paths, as bytes. The result is false for any
/// failure.
Napi::Value renameIfFree(const Napi::CallbackInfo& info) {
  const auto from = spanOf<char>(info[0]);
  const auto to = spanOf<char>(info[1]);
  return Napi::Boolean::New(
      info.Env(), renameWithoutReplacing({from.begin(), from.end()}, {to.begin(), to.end()}));
}

const Exports fileRenameExports{{"renameIfFree", renameIfFree}};

#ifdef _WIN32

/// Replaces a file that is read-only, or that readers have open, as Linux does. NTFS can since
/// Windows 10. The arguments are paths, as bytes. The result is false for any failure.
Napi::Value replaceOpenFile(const Napi::CallbackInfo& info) {
  // Not every release of MinGW-w64 has the names of these.
  constexpr auto kFileRenameInfoEx = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
  constexpr DWORD kReplaceIfExists = 0x1, kPosixSemantics = 0x2, kIgnoreReadOnly = 0x40;
  constexpr DWORD kFlags = kReplaceIfExists | kPosixSemantics | kIgnoreReadOnly;

  const auto from = spanOf<char>(info[0]);
  const auto to = spanOf<char>(info[1]);
  const std::wstring name = widePath({to.begin(), to.end()});
  const auto nameBytes = static_cast<DWORD>(name.size() * sizeof(wchar_t));
  std::vector<char> request(sizeof(FILE_RENAME_INFO) + nameBytes);
  std::memcpy(request.data(), &kFlags, sizeof(kFlags));
  std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileNameLength)], &nameBytes, sizeof(nameBytes));
  std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileName)], name.data(), nameBytes);

  HANDLE file = openShared({from.begin(), from.end()},
                           FILE_FLAG_OPEN_REPARSE_POINT | FILE_FLAG_BACKUP_SEMANTICS, DELETE);
  if (file == INVALID_HANDLE_VALUE) return Napi::Boolean::New(info.Env(), false);
  const bool isDone = SetFileInformationByHandle(file, kFileRenameInfoEx, request.data(),
                                                 static_cast<DWORD>(request.size())) != 0;
  CloseHandle(file);
  return Napi::Boolean::New(info.Env(), isDone);
}

const Exports fileReplaceExports{{"replaceOpenFile", replaceOpenFile}};

#endif

}  // namespace
}  // namespace coldframe::binding
