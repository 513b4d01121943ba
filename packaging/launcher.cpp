// The desktop app's command line on Windows, where it is resources\bin\coldframe.exe. A batch file
// would act on each & and % in a file's name, and other programs could start it only through a
// shell.
#include <windows.h>

#include <cstdio>
#include <string>
#include <string_view>

namespace {

constexpr size_t kLongestPath = 32768;

std::wstring resourcesFolder() {
  std::wstring path(kLongestPath, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), kLongestPath));
  return path.substr(0, path.rfind(L'\\', path.rfind(L'\\') - 1));
}

/// Returns all that follows the program's name, as it was typed. In that name, nothing is escaped.
std::wstring_view typedArguments() {
  const wchar_t* at = GetCommandLineW();
  for (bool quoted = false; *at != L'\0' && (quoted || (*at != L' ' && *at != L'\t')); at++) {
    if (*at == L'"') quoted = !quoted;
  }
  return at;
}

/// Ends the process if this one is killed.
void tieToThisProcess(HANDLE process) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
  HANDLE job = CreateJobObjectW(nullptr, nullptr);
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(job, process);
}

/// Node gets Ctrl+C too, and must have the time to save its work.
BOOL WINAPI keepWaiting(DWORD /*event*/) { return TRUE; }

}  // namespace

int main() {
  const std::wstring resources = resourcesFolder();
  const std::wstring node = resources + L"\\node\\node.exe";
  std::wstring command =
      L'"' + node + L"\" \"" + resources + L"\\app.asar.unpacked\\dist\\cli.cjs\"";
  command += typedArguments();

  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
  startup.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
  startup.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  PROCESS_INFORMATION child{};
  SetConsoleCtrlHandler(keepWaiting, TRUE);
  if (!CreateProcessW(node.c_str(), command.data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED,
                      nullptr, nullptr, &startup, &child)) {
    std::fprintf(stderr, "coldframe: The app's Node cannot be started (Windows error %lu).\n",
                 GetLastError());
    return 1;
  }
  tieToThisProcess(child.hProcess);
  ResumeThread(child.hThread);
  WaitForSingleObject(child.hProcess, INFINITE);
  DWORD status = 1;
  GetExitCodeProcess(child.hProcess, &status);
  return static_cast<int>(status);
}
