// Injects faults into the emulated GPU, and counts the calls made to it.
#pragma once

#include <cstddef>
#include <string>

namespace emulator {

constexpr const char* kAnyCall = "any";
/// With this fault no error is reported, but from the chosen download on, all but the shortest have
/// a byte changed.
constexpr const char* kSilentDamage = "silent damage";
/// With these, the chosen wait for the card never ends, or ends the process.
constexpr const char* kHang = "hang";
constexpr const char* kCrash = "crash";

/// Lets `spared` calls of that name succeed, and fails the next. It replaces any earlier fault, and
/// starts `callCount` afresh. An empty name plans no fault.
void planFault(const std::string& call, size_t spared);

/// Returns how often a function was called. For `kSilentDamage`, it returns the number of
/// downloads.
size_t callCount(const std::string& call);

/// Returns the most device memory that was held at once since `planFault`.
size_t peakDeviceBytes();
/// Returns the bytes of device and pinned memory that have not been freed.
size_t heldBytes();

}  // namespace emulator
