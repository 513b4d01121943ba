// Renames a file only if its new name is free, in one step. Node has no such call.
#include <cstdio>
#include <string>

#include "binding/binding.h"

#ifdef _WIN32
#include <windows.h>

#include <filesystem>
#else
#include <fcntl.h>
#endif

namespace coldframe::binding {
namespace {

bool renameWithoutReplacing(const std::string& from, const std::string& to) {
#if defined(_WIN32)
  const auto wide = [](const std::string& path) {
    return std::filesystem::path(std::u8string(path.begin(), path.end()));
  };
  return MoveFileExW(wide(from).c_str(), wide(to).c_str(), 0) != 0;
#elif defined(RENAME_EXCL)
  return renamex_np(from.c_str(), to.c_str(), RENAME_EXCL) == 0;
#elif defined(RENAME_NOREPLACE)
  return renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0;
#else
  return false;
#endif
}

/// The arguments are paths, as bytes. The result is false for any failure.
Napi::Value renameIfFree(const Napi::CallbackInfo& info) {
  const auto from = spanOf<char>(info[0]);
  const auto to = spanOf<char>(info[1]);
  return Napi::Boolean::New(
      info.Env(), renameWithoutReplacing({from.begin(), from.end()}, {to.begin(), to.end()}));
}

const Exports fileRenameExports{{"renameIfFree", renameIfFree}};

}  // namespace
}  // namespace coldframe::binding
