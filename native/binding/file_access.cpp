// Tells whether a file has an access list, which Node cannot.
#include <string>

#include "binding/binding.h"

#ifdef __linux__
#include <sys/xattr.h>
#endif

namespace coldframe::binding {
namespace {

/// The argument is the file's path, as bytes. Only on Linux does such a list change what the mode
/// means.
Napi::Value hasAccessList(const Napi::CallbackInfo& info) {
#ifdef __linux__
  const auto bytes = spanOf<char>(info[0]);
  const std::string path(bytes.begin(), bytes.end());
  return Napi::Boolean::New(info.Env(),
                            getxattr(path.c_str(), "system.posix_acl_access", nullptr, 0) > 0);
#else
  return Napi::Boolean::New(info.Env(), false);
#endif
}

const Exports fileAccessExports{{"hasAccessList", hasAccessList}};

}  // namespace
}  // namespace coldframe::binding
