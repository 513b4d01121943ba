// Exports the functions of src/engine/layout/sample-values.ts.
#include "binding/binding.h"

#include "samples/layout_guess.h"
#include "samples/viewing.h"

namespace coldframe::binding {
namespace {

Napi::Value fieldOf(const Napi::Value& object, const char* name) {
  return object.As<Napi::Object>().Get(name);
}

double numberIn(const Napi::Value& object, const char* name) {
  return fieldOf(object, name).As<Napi::Number>().DoubleValue();
}

SampleValues samplesOf(const Napi::Value& object) {
  return {spanOf<uint8_t>(fieldOf(object, "bytes")),
          SampleType::ofAnyWidth(uint32Of(fieldOf(object, "typeCode")))};
}

SampleWalk walkOf(const Napi::Value& object) {
  const auto count = [&](const char* name) { return uint32Of(fieldOf(object, name)); };
  return {count("first"), count("count"), count("run"), count("stride")};
}

Scale scaleOf(const Napi::Value& object) {
  return {numberIn(object, "slope"), numberIn(object, "intercept")};
}

OutputMapping mappingOf(const Napi::Value& object) {
  return {numberIn(object, "first"), numberIn(object, "step")};
}

Napi::Value measureLagsJs(const Napi::CallbackInfo& info) {
  measureLags(spanOf<uint8_t>(info[0]), spanOf<uint32_t>(info[1]));
  return info.Env().Undefined();
}

Napi::Value cheapestLagJs(const Napi::CallbackInfo& info) {
  return numberOf(info.Env(), cheapestLag(spanOf<uint32_t>(info[0]), uint32Of(info[1])));
}

Napi::Value shortestDipJs(const Napi::CallbackInfo& info) {
  return numberOf(info.Env(), shortestDip(spanOf<uint32_t>(info[0]), uint32Of(info[1])));
}

Napi::Value predictionBitsJs(const Napi::CallbackInfo& info) {
  constexpr uint32_t kUsualProbes = 2048;
  const uint32_t probes = info[2].IsUndefined() ? kUsualProbes : uint32Of(info[2]);
  return numberOf(info.Env(), predictionBits(samplesOf(info[0]), uint32Of(info[1]), probes));
}

Napi::Value foldTraceJs(const Napi::CallbackInfo& info) {
  foldTrace(samplesOf(info[0]), walkOf(info[1]), scaleOf(info[2]), mappingOf(info[3]),
            spanOf<float>(info[4]), spanOf<float>(info[5]));
  return info.Env().Undefined();
}

Napi::Value subtractSamplesJs(const Napi::CallbackInfo& info) {
  return numberOf(info.Env(),
                  subtractSamples(samplesOf(info[0]), samplesOf(info[1]), spanOf<double>(info[2])));
}

const Exports valuesExports{{"measureLags", measureLagsJs}, {"cheapestLag", cheapestLagJs},
                            {"shortestDip", shortestDipJs}, {"predictionBits", predictionBitsJs},
                            {"foldTrace", foldTraceJs},     {"subtractSamples", subtractSamplesJs}};

}  // namespace
}  // namespace coldframe::binding
