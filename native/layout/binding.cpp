// Exports the functions of src/engine/layout/measures.ts.
#include "binding/binding.h"

#include <algorithm>

#include "layout/edges.h"
#include "layout/jumps.h"
#include "layout/repeats.h"
#include "layout/stamps.h"

namespace coldframe::binding {
namespace {

SampleValues typedSamplesOf(const Napi::CallbackInfo& info) {
  return {spanOf<uint8_t>(info[0]), SampleType::ofCode(uint32Of(info[1]))};
}

Napi::Value placesOf(Napi::Env env, const std::vector<uint32_t>& places) {
  auto array = Napi::Uint32Array::New(env, places.size());
  std::ranges::copy(places, array.Data());
  return array;
}

Napi::Value signalUnitJs(const Napi::CallbackInfo& info) {
  return numberOf(info.Env(), layout::signalUnit(typedSamplesOf(info), uint32Of(info[2])));
}

Napi::Value readSignalJs(const Napi::CallbackInfo& info) {
  layout::readSignal(typedSamplesOf(info), info[2].As<Napi::Number>().DoubleValue(),
                     spanOf<double>(info[3]));
  return info.Env().Undefined();
}

Napi::Value findJumpsJs(const Napi::CallbackInfo& info) {
  return placesOf(info.Env(), layout::findJumps(spanOf<double>(info[0]), uint32Of(info[1])));
}

Napi::Value commonDistancesJs(const Napi::CallbackInfo& info) {
  return placesOf(info.Env(), layout::commonDistances(spanOf<uint32_t>(info[0]), uint32Of(info[1]),
                                                      uint32Of(info[2])));
}

Napi::Value findBoundariesJs(const Napi::CallbackInfo& info) {
  return placesOf(info.Env(), layout::findBoundaries(spanOf<double>(info[0]), uint32Of(info[1])));
}

Napi::Value resumptionBitsJs(const Napi::CallbackInfo& info) {
  return numberOf(info.Env(), layout::resumptionBits(spanOf<double>(info[0]),
                                                     spanOf<uint32_t>(info[1]), uint32Of(info[2])));
}

Napi::Value findRecurrencesJs(const Napi::CallbackInfo& info) {
  const auto found =
      layout::findRecurrences(spanOf<uint8_t>(info[0]), uint32Of(info[1]), uint32Of(info[2]));
  auto list = Napi::Array::New(info.Env(), found.size());
  for (uint32_t index = 0; index < found.size(); ++index) {
    auto one = Napi::Object::New(info.Env());
    one.Set("period", numberOf(info.Env(), found[index].period));
    one.Set("place", numberOf(info.Env(), found[index].place));
    list.Set(index, one);
  }
  return list;
}

Napi::Value locateStampJs(const Napi::CallbackInfo& info) {
  const auto [start, length] = layout::locateStamp(
      spanOf<uint8_t>(info[0]), {uint32Of(info[1]), uint32Of(info[2])}, uint32Of(info[3]));
  auto stamp = Napi::Object::New(info.Env());
  stamp.Set("start", numberOf(info.Env(), start));
  stamp.Set("length", numberOf(info.Env(), length));
  return stamp;
}

template <size_t (layout::StepModel::*kLength)(layout::Signal, size_t) const>
Napi::Value edgeLengthJs(const Napi::CallbackInfo& info) {
  const auto known = info[0].As<Napi::Object>();
  const layout::StepModel model(spanOf<double>(known.Get("reference")),
                                spanOf<uint32_t>(known.Get("runs")), uint32Of(known.Get("lag")));
  return numberOf(info.Env(), (model.*kLength)(spanOf<double>(info[1]), uint32Of(info[2])));
}

Napi::Value repeatedShareJs(const Napi::CallbackInfo& info) {
  return numberOf(info.Env(), layout::repeatedShare(spanOf<uint8_t>(info[0])));
}

const Exports layoutExports{{"signalUnit", signalUnitJs},
                            {"readSignal", readSignalJs},
                            {"findJumps", findJumpsJs},
                            {"commonDistances", commonDistancesJs},
                            {"findBoundaries", findBoundariesJs},
                            {"resumptionBits", resumptionBitsJs},
                            {"findRecurrences", findRecurrencesJs},
                            {"locateStamp", locateStampJs},
                            {"headerLength", edgeLengthJs<&layout::StepModel::headerLength>},
                            {"trailerLength", edgeLengthJs<&layout::StepModel::trailerLength>},
                            {"repeatedShare", repeatedShareJs}};

}  // namespace
}  // namespace coldframe::binding
