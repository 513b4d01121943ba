#include "offload/binding.h"

#include <map>
#include <mutex>

namespace coldframe::binding {
namespace {

/// All the threads of the process share these. A number is never used again.
struct OpenRegions {
  std::mutex mutex;
  std::map<uint32_t, std::shared_ptr<offload::Region>> byNumber;
  uint32_t lastNumber = 0;
} openRegions;

Napi::Value openRegion(const Napi::CallbackInfo& info) {
  const auto region = std::make_shared<offload::Region>(uint32Of(info[0]));
  const std::scoped_lock lock(openRegions.mutex);
  openRegions.byNumber[++openRegions.lastNumber] = region;
  Napi::Object result = Napi::Object::New(info.Env());
  result.Set("region", numberOf(info.Env(), openRegions.lastNumber));
  result.Set("descriptor", numberOf(info.Env(), region->descriptor()));
  return result;
}

Napi::Value closeRegion(const Napi::CallbackInfo& info) {
  const std::scoped_lock lock(openRegions.mutex);
  openRegions.byNumber.erase(uint32Of(info[0]));
  return info.Env().Undefined();
}

const Exports regionExports{{"openRegion", openRegion}, {"closeRegion", closeRegion}};

}  // namespace

Place::Place(const Napi::Value& value) {
  const Napi::Object place = value.ToObject();
  const uint32_t number = uint32Of(place.Get("region"));
  {
    const std::scoped_lock lock(openRegions.mutex);
    const auto found = openRegions.byNumber.find(number);
    requireArgument(found != openRegions.byNumber.end(), "the GPU's memory has been closed");
    region_ = found->second;
  }
  const MutableBytes all = region_->bytes();
  const uint32_t offset = uint32Of(place.Get("offset"), all.size());
  requireArgument(offset % offload::kSlotAlignment == 0, "a slot is not aligned");
  bytes_ = all.subspan(offset, uint32Of(place.Get("length"), all.size() - offset));
}

Napi::Value stageAt(const Napi::Value& place,
                    const std::function<offload::Slot(MutableBytes space)>& stage) {
  const Place space(place);
  try {
    return numberOf(place.Env(), stage(space.bytes()).header().slotBytes);
  } catch (const offload::NoRoom&) {
    return numberOf(place.Env(), 0);
  }
}

}  // namespace coldframe::binding
