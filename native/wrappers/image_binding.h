#pragma once

#include "binding/binding.h"
#include "wrappers/image.h"

namespace coldframe::binding {

inline ImageLayout imageLayoutOf(const Napi::Value& value) {
  constexpr uint32_t kMaxSide = 1 << 26;
  const auto layout = value.As<Napi::Object>();
  return {uint32Of(layout["columns"], kMaxSide), uint32Of(layout["rows"], kMaxSide),
          uint32Of(layout["components"], ImageLayout::kMaxComponents),
          uint32Of(layout["sampleBytes"], 4), layout.Get("isSigned").ToBoolean().Value()};
}

inline Napi::Value copyToBuffer(Napi::Env env, Bytes bytes) {
  return Napi::Buffer<uint8_t>::Copy(env, bytes.data(), bytes.size());
}

}  // namespace coldframe::binding
