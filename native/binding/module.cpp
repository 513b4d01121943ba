#include <cmath>
#include <vector>

#include "binding/binding.h"

namespace coldframe::binding {
namespace {

std::vector<Export>& allExports() {
  static std::vector<Export> all;
  return all;
}

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
  for (const Export& entry : allExports()) {
    exports.Set(entry.name, Napi::Function::New(env, entry.function, entry.name));
  }
  return exports;
}

}  // namespace

Exports::Exports(std::initializer_list<Export> functions) noexcept {
  allExports().insert(allExports().end(), functions);
}

std::vector<Napi::Object> objectsOf(const Napi::Value& value) {
  requireArgument(value.IsArray(), "expected an array");
  const auto array = value.As<Napi::Array>();
  std::vector<Napi::Object> objects(array.Length());
  for (uint32_t index = 0; index < objects.size(); ++index)
    objects[index] = array.Get(index).ToObject();
  return objects;
}

uint32_t uint32Of(const Napi::Value& value, uint32_t limit) {
  requireArgument(value.IsNumber(), "expected a number");
  const double number = value.As<Napi::Number>().DoubleValue();
  requireArgument(number >= 0 && number <= limit && number == std::floor(number),
                  "a number is out of range");
  return static_cast<uint32_t>(number);
}

NODE_API_MODULE(coldframe, initialise)

}  // namespace coldframe::binding
