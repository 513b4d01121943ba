// Makes the emulated GPU go wrong, and tells what was asked of it.
#pragma once

#include <cstddef>
#include <string>

namespace shim {

constexpr const char* kAnyCall = "any";
/// No error is reported, but from this download on, all but the shortest have a byte changed.
constexpr const char* kSilentDamage = "silent damage";

/// Lets `spared` calls of that name succeed, and fails the next. It replaces any earlier fault, and
/// starts `callCount` afresh. An empty name plans no fault.
void planFault(const std::string& call, size_t spared);

/// For `kSilentDamage`, the number of downloads.
size_t callCount(const std::string& call);

/// The most device memory that was held at once since `planFault`.
size_t peakDeviceBytes();
/// Device and pinned memory that has not been freed.
size_t heldBytes();

}  // namespace shim
