#include "binding/binding.h"

#include "wrappers/reorder/reorder.h"

namespace coldframe::binding {
namespace {

reorder::Direction reorderDirectionOf(const Napi::Value& undoes) {
  return undoes.ToBoolean().Value() ? reorder::Direction::kUndo : reorder::Direction::kApply;
}

/// The arguments are whether to undo, the input, the output and the bytes in an element.
template <auto kShuffle>
Napi::Value shuffleChunk(const Napi::CallbackInfo& info) {
  kShuffle(reorderDirectionOf(info[0]), uint32Of(info[3]), spanOf<uint8_t>(info[1]),
           spanOf<uint8_t>(info[2]));
  return info.Env().Undefined();
}

/// The arguments are whether to undo, the input, the output and the fields of a row.
template <auto kDifference>
Napi::Value differenceChunk(const Napi::CallbackInfo& info) {
  const reorder::Row row{uint32Of(info[3]), uint32Of(info[4]), uint32Of(info[5]),
                         uint32Of(info[6], 1) == 1};
  kDifference(reorderDirectionOf(info[0]), row, spanOf<uint8_t>(info[1]), spanOf<uint8_t>(info[2]));
  return info.Env().Undefined();
}

const Exports reorderExports{{"shuffleBytes", shuffleChunk<reorder::shuffleBytes>},
                             {"shuffleBits", shuffleChunk<reorder::shuffleBits>},
                             {"differenceIntegers", differenceChunk<reorder::differenceIntegers>},
                             {"differenceFloats", differenceChunk<reorder::differenceFloats>}};

}  // namespace
}  // namespace coldframe::binding
