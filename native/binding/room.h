// Makes a Buffer whose size is not known beforehand.
#pragma once

#include <napi.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

#include "common/bytes.h"
#include "common/scratch.h"

namespace coldframe::binding {

/// `fill` gets room for `mostBytes`, and returns how much of it to keep.
inline Napi::Value filledBuffer(Napi::Env env, size_t mostBytes,
                                const std::function<size_t(MutableBytes)>& fill) {
  // A thread holds on to the room only while few of its pages have been touched.
  constexpr size_t kMaxHeldBytes = size_t{4} << 20;
  thread_local Scratch<uint8_t> held;
  Scratch<uint8_t> scratch = std::move(held);
  uint8_t* room = scratch.take(mostBytes);
  const size_t size = fill({room, mostBytes});
  const Napi::Value buffer = Napi::Buffer<uint8_t>::Copy(env, room, size);
  if (size <= kMaxHeldBytes) held = std::move(scratch);
  return buffer;
}

}  // namespace coldframe::binding
