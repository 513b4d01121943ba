// Binds an addon to the program that loads it. Its imports name node.exe, but in Electron they lie
// in a program of another name. cmake-js's own hook for this compiles only with Visual C++.
#ifdef _WIN32

#include <windows.h>
// This one needs the types of the other.
#include <delayimp.h>

namespace {

FARPROC WINAPI useRunningProgram(unsigned event, DelayLoadInfo* /*library*/) {
  if (event != dliNotePreLoadLibrary) return nullptr;
  return reinterpret_cast<FARPROC>(reinterpret_cast<void*>(GetModuleHandleW(nullptr)));
}

[[gnu::constructor]] void bindToHost() {
  // Binding at a function's first call could lose an argument: lld's stub saves the floating-point
  // registers where its callee is free to write.
  __HrLoadAllImportsForDll("NODE.EXE");
  // Node unloads an addon with the last worker that used it, before that thread's destructors run.
  HMODULE self = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<LPCWSTR>(&__pfnDliNotifyHook2), &self);
}

}  // namespace

PfnDliHook __pfnDliNotifyHook2 = useRunningProgram;

#endif
