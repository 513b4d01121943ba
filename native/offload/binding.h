// JavaScript names a place in a region as { region, offset, length }, and never sees its bytes.
#pragma once

#include <functional>
#include <memory>

#include "binding/binding.h"
#include "offload/region.h"
#include "offload/slot.h"

namespace coldframe::binding {

/// Keeps its region mapped, even if the job ends meanwhile.
class Place {
 public:
  explicit Place(const Napi::Value& value);

  MutableBytes bytes() const { return bytes_; }
  offload::Slot slot() const { return offload::Slot(bytes_); }

 private:
  std::shared_ptr<offload::Region> region_;
  MutableBytes bytes_;
};

/// Returns the length of the slot that `stage` made at the place, or 0 if there was no room.
Napi::Value stageAt(const Napi::Value& place,
                    const std::function<offload::Slot(MutableBytes space)>& stage);

}  // namespace coldframe::binding
