// Reads and sets extended attributes, and names accounts, which Node cannot.
#include <cerrno>
#include <string>
#include <system_error>
#include <vector>

#include "binding/binding.h"

#ifndef _WIN32
#include <grp.h>
#include <pwd.h>
#include <sys/xattr.h>

namespace coldframe::binding {
namespace {

// The paths here are never followed, if they are links.
#ifdef __APPLE__
constexpr int kNoSuchAttribute = ENOATTR;
ssize_t listAttributes(const char* path, char* names, size_t size) {
  return listxattr(path, names, size, XATTR_NOFOLLOW);
}
ssize_t getAttribute(const char* path, const char* name, char* value, size_t size) {
  return getxattr(path, name, value, size, 0, XATTR_NOFOLLOW);
}
int setAttributeOf(const char* path, const char* name, std::span<char> value) {
  return setxattr(path, name, value.data(), value.size(), 0, XATTR_NOFOLLOW);
}
int setAttributeOf(int file, const char* name, std::span<char> value) {
  return fsetxattr(file, name, value.data(), value.size(), 0, 0);
}
int removeAttributeOf(const char* path, const char* name) {
  return removexattr(path, name, XATTR_NOFOLLOW);
}
int removeAttributeOf(int file, const char* name) { return fremovexattr(file, name, 0); }
#else
constexpr int kNoSuchAttribute = ENODATA;
constexpr auto listAttributes = llistxattr;
constexpr auto getAttribute = lgetxattr;
int setAttributeOf(const char* path, const char* name, std::span<char> value) {
  return lsetxattr(path, name, value.data(), value.size(), 0);
}
int setAttributeOf(int file, const char* name, std::span<char> value) {
  return fsetxattr(file, name, value.data(), value.size(), 0);
}
int removeAttributeOf(const char* path, const char* name) { return lremovexattr(path, name); }
int removeAttributeOf(int file, const char* name) { return fremovexattr(file, name); }
#endif

std::string bytesAsText(const Napi::Value& value) {
  const auto bytes = spanOf<char>(value);
  return {bytes.begin(), bytes.end()};
}

/// Returns false if there is no such thing. It may grow between asking its size and reading it.
template <class Read>
bool readWhole(std::string& whole, const Read& read) {
  for (;;) {
    ssize_t size = read(nullptr, 0);
    if (size > 0) {
      whole.resize(size);
      size = read(whole.data(), whole.size());
    }
    if (size >= 0) {
      whole.resize(size);
      return true;
    }
    if (errno == ENOTSUP || errno == kNoSuchAttribute) return false;
    if (errno != ERANGE) throw std::system_error(errno, std::generic_category());
  }
}

/// Returns each attribute of a path as a name and a value, or nothing if it has none.
Napi::Value readAttributes(const Napi::CallbackInfo& info) {
  const Napi::Env env = info.Env();
  const std::string path = bytesAsText(info[0]);
  std::string names;
  readWhole(names,
            [&](char* into, size_t size) { return listAttributes(path.c_str(), into, size); });
  if (names.empty()) return env.Undefined();
  Napi::Array attributes = Napi::Array::New(env);
  for (size_t start = 0; start < names.size();) {
    const std::string name = names.c_str() + start;
    start += name.size() + 1;
    std::string value;
    if (!readWhole(value, [&](char* into, size_t size) {
          return getAttribute(path.c_str(), name.c_str(), into, size);
        })) {
      continue;
    }
    Napi::Array pair = Napi::Array::New(env);
    for (const std::string& part : {name, value})
      pair.Set(pair.Length(), Napi::Buffer<char>::Copy(env, part.data(), part.size()));
    attributes.Set(attributes.Length(), pair);
  }
  return attributes;
}

/// The arguments are a descriptor or a path, a name, and a value. With no value, the attribute is
/// removed. It returns whether the file now is as was asked.
Napi::Value writeAttribute(const Napi::CallbackInfo& info) {
  const std::string name = bytesAsText(info[1]);
  const auto write = [&](auto file) {
    if (!info[2].IsUndefined())
      return setAttributeOf(file, name.c_str(), spanOf<char>(info[2])) == 0;
    return removeAttributeOf(file, name.c_str()) == 0 || errno == ENOTSUP ||
           errno == kNoSuchAttribute;
  };
  return Napi::Boolean::New(info.Env(), info[0].IsNumber()
                                            ? write(static_cast<int>(uint32Of(info[0])))
                                            : write(bytesAsText(info[0]).c_str()));
}

/// Gives the name of an account's number, or the number of its name, if this system has it.
template <class Record, class Id>
Napi::Value lookUpAccount(const Napi::Value& key, int (*byId)(Id, Record*, char*, size_t, Record**),
                          int (*byName)(const char*, Record*, char*, size_t, Record**),
                          char* Record::*name, Id Record::*id) {
  Record record{};
  Record* found = nullptr;
  // A group's record lists all of its members.
  std::vector<char> room(4096);
  while ((key.IsNumber() ? byId(uint32Of(key), &record, room.data(), room.size(), &found)
                         : byName(key.ToString().Utf8Value().c_str(), &record, room.data(),
                                  room.size(), &found)) == ERANGE) {
    room.resize(2 * room.size());
  }
  if (found == nullptr) return key.Env().Undefined();
  if (key.IsNumber()) return Napi::String::New(key.Env(), record.*name);
  return numberOf(key.Env(), record.*id);
}

Napi::Value lookUpUser(const Napi::CallbackInfo& info) {
  return lookUpAccount(info[0], getpwuid_r, getpwnam_r, &passwd::pw_name, &passwd::pw_uid);
}

Napi::Value lookUpGroup(const Napi::CallbackInfo& info) {
  return lookUpAccount(info[0], getgrgid_r, getgrnam_r, &group::gr_name, &group::gr_gid);
}

const Exports fileOwnerExports{{"readAttributes", readAttributes},
                               {"writeAttribute", writeAttribute},
                               {"lookUpUser", lookUpUser},
                               {"lookUpGroup", lookUpGroup}};

}  // namespace
}  // namespace coldframe::binding
#endif
