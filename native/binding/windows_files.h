// What the bindings for files share on Windows.
#pragma once

#ifdef _WIN32

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <bit>
#include <cstdint>
#include <string>

namespace coldframe::binding {

/// Decodes UTF-8. A name may hold half of a surrogate pair, which Node encodes like any character
/// and Windows' own decoder would replace.
inline std::wstring widePath(const std::string& path) {
  std::wstring wide;
  for (size_t at = 0; at < path.size();) {
    const auto first = static_cast<uint8_t>(path[at++]);
    const int length = std::countl_one(first);
    uint32_t code = first & (0x7FU >> length);
    for (int index = 1; index < length && at < path.size(); ++index)
      code = code << 6 | (path[at++] & 0x3F);
    if (code > 0xFFFF) wide.push_back(static_cast<wchar_t>(0xD800 + ((code - 0x10000) >> 10)));
    wide.push_back(static_cast<wchar_t>(code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code));
  }
  return wide;
}

/// Opens a file, and leaves others free to write, rename and delete it.
inline HANDLE openShared(const std::string& path, DWORD flags = 0, DWORD access = GENERIC_READ) {
  return CreateFileW(widePath(path).c_str(), access,
                     FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING,
                     flags, nullptr);
}

}  // namespace coldframe::binding

#endif
