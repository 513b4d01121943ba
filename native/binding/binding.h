// This header has what every binding file needs. A C++ exception reaches JavaScript as an Error
// with its message.
#pragma once

#include <napi.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <type_traits>
#include <vector>

#include "common/errors.h"

namespace coldframe::binding {

struct Export {
  const char* name;
  Napi::Value (*function)(const Napi::CallbackInfo&);
};

/// A file adds its functions to the addon by defining one of these at namespace scope.
struct Exports {
  Exports(std::initializer_list<Export> functions) noexcept;
};

/// Returns the memory of a typed array whose elements are the size of `T`. It may be shared memory.
template <class T>
std::span<T> spanOf(const Napi::Value& value) {
  requireArgument(value.IsTypedArray(), "expected a typed array");
  const auto array = value.As<Napi::TypedArray>();
  requireArgument(array.ElementSize() == sizeof(T), "the typed array has the wrong element size");
  void* data = nullptr;
  const napi_status status =
      napi_get_typedarray_info(value.Env(), value, nullptr, nullptr, &data, nullptr, nullptr);
  requireArgument(status == napi_ok, "the typed array cannot be read");
  return {static_cast<T*>(data), array.ElementLength()};
}

/// Returns the elements of an array of objects.
std::vector<Napi::Object> objectsOf(const Napi::Value& value);

/// Reads a whole number from 0 to `limit`, and throws for any other value.
uint32_t uint32Of(const Napi::Value& value, uint32_t limit = UINT32_MAX);

template <class T>
requires std::is_arithmetic_v<T> Napi::Number numberOf(Napi::Env env, T value) {
  return Napi::Number::New(env, static_cast<double>(value));
}

inline Napi::Value bufferOf(Napi::Env env, std::span<const uint8_t> bytes) {
  return Napi::Buffer<uint8_t>::Copy(env, bytes.data(), bytes.size());
}

}  // namespace coldframe::binding
