// Flushes many files for less than a full flush of each, which is all that Node offers.
#include <cerrno>

#include "binding/binding.h"

#ifndef _WIN32
#include <unistd.h>

namespace coldframe::binding {
namespace {

/// Linux writes out the whole file system that the descriptor lies in. macOS hands one file to the
/// drive, and leaves the drive's own cache for a later full flush. It runs on one of Node's
/// threads.
class WritingOut : public Napi::AsyncWorker {
 public:
  WritingOut(Napi::Promise::Deferred result, int file)
      : AsyncWorker(result.Env()), result_(result), file_(file) {}

 private:
  void Execute() override {
#ifdef __linux__
    if (syncfs(file_) != 0) error_ = errno;
#else
    if (fsync(file_) != 0) error_ = errno;
#endif
  }

  void OnOK() override { result_.Resolve(numberOf(Env(), error_)); }

  Napi::Promise::Deferred result_;
  int file_;
  int error_ = 0;
};

/// The argument is a descriptor. The promise gives the system's error number, or 0.
Napi::Value writeOut(const Napi::CallbackInfo& info) {
  const auto file = static_cast<int>(uint32Of(info[0], INT32_MAX));
  const auto result = Napi::Promise::Deferred::New(info.Env());
  // It deletes itself when it is done.
  (new WritingOut(result, file))->Queue();
  return result.Promise();
}

const Exports fileFlushExports{{"writeOut", writeOut}};

}  // namespace
}  // namespace coldframe::binding
#endif
