// Reads a shape from JavaScript, for both addons.
#pragma once

#include "binding/binding.h"
#include "codecs/volume/codec.h"

namespace coldframe::binding {

inline volume::Shape volumeShapeOf(const Napi::Object& tile) {
  return {SampleType::ofCode(uint32Of(tile.Get("sampleType"))), uint32Of(tile.Get("columns")),
          uint32Of(tile.Get("rows")), uint32Of(tile.Get("components"))};
}

}  // namespace coldframe::binding
