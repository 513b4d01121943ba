// Exports the functions of src/engine/codecs/numbers/transform.ts.
#include "binding/binding.h"

#include "codecs/numbers/numbers.h"

namespace coldframe::binding {
namespace {

Napi::Value splitNumbers(const Napi::CallbackInfo& info) {
  const Napi::Env env = info.Env();
  const auto side = numbers::split(SampleType::ofAnyWidth(uint32Of(info[0])),
                                   {uint32Of(info[1]), uint32Of(info[2]), info[3].ToBoolean()},
                                   spanOf<uint8_t>(info[4]), spanOf<uint8_t>(info[5]));
  if (!side) return env.Undefined();
  auto result = Napi::Object::New(env);
  result["maps"] = Napi::Buffer<uint8_t>::Copy(env, side->maps.data(), side->maps.size());
  result["remainders"] =
      Napi::Buffer<uint8_t>::Copy(env, side->remainders.data(), side->remainders.size());
  if (side->bytesOtherwise) result["bytesOtherwise"] = numberOf(env, *side->bytesOtherwise);
  return result;
}

Napi::Value joinNumbers(const Napi::CallbackInfo& info) {
  numbers::join(SampleType::ofAnyWidth(uint32Of(info[0])), {uint32Of(info[1]), uint32Of(info[2])},
                spanOf<uint8_t>(info[3]), spanOf<uint8_t>(info[4]), spanOf<uint8_t>(info[5]),
                spanOf<uint8_t>(info[6]));
  return info.Env().Undefined();
}

const Exports numbersExports{{"splitNumbers", splitNumbers}, {"joinNumbers", joinNumbers}};

}  // namespace
}  // namespace coldframe::binding
