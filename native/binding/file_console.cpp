// Reads what is typed at a Windows console as Unicode. Node's `read` gives it in the console's code
// page, so a passphrase would not be the one that the same keys give elsewhere.
#include "binding/binding.h"

#ifdef _WIN32
#include "binding/windows_files.h"

namespace coldframe::binding {
namespace {

/// Waits for one UTF-16 unit, and returns it as text. That is empty at the end of the input.
Napi::Value readConsoleUnit(const Napi::CallbackInfo& info) {
  HANDLE console =
      CreateFileW(L"CONIN$", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                  nullptr, OPEN_EXISTING, 0, nullptr);
  char16_t unit = 0;
  DWORD count = 0;
  if (console != INVALID_HANDLE_VALUE) {
    if (!ReadConsoleW(console, &unit, 1, &count, nullptr)) count = 0;
    CloseHandle(console);
  }
  return Napi::String::New(info.Env(), &unit, count);
}

const Exports fileConsoleExports{{"readConsoleUnit", readConsoleUnit}};

}  // namespace
}  // namespace coldframe::binding
#endif
