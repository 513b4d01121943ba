// Exports the functions of src/engine/codecs/grammar/flat-file.ts.
#include "binding/binding.h"

#include "codecs/flat_file/flat_file.h"

namespace coldframe::binding {
namespace {

Napi::Value splitFlatFile(const Napi::CallbackInfo& info) {
  const Napi::Env env = info.Env();
  const auto parts = flat_file::split(spanOf<uint8_t>(info[0]), spanOf<uint32_t>(info[1]));
  auto cuts = Napi::Array::New(env);
  for (const uint32_t cut : parts.residueCuts) cuts[cuts.Length()] = numberOf(env, cut);
  auto result = Napi::Object::New(env);
  result["layout"] = bufferOf(env, parts.layout);
  result["text"] = bufferOf(env, parts.text);
  result["residues"] = bufferOf(env, parts.residues);
  result["residueCuts"] = cuts;
  return result;
}

Napi::Value joinFlatFile(const Napi::CallbackInfo& info) {
  flat_file::join(spanOf<uint8_t>(info[0]), spanOf<uint8_t>(info[1]), spanOf<uint8_t>(info[2]),
                  spanOf<uint8_t>(info[3]));
  return info.Env().Undefined();
}

const Exports flatFileExports{{"splitFlatFile", splitFlatFile}, {"joinFlatFile", joinFlatFile}};

}  // namespace
}  // namespace coldframe::binding
