// The engine's tests describe the emulated cards to their processes through the environment.
#pragma once

#include <cstdlib>
#include <string>

namespace emulator {

struct Environment {
  int cards;
  /// These name faults as `planFault` does. The second is planned after the self-test.
  std::string faultAtStart;
  std::string faultAtWork;
  /// Only this card has the second fault.
  int faultyCard;
};

inline Environment environment() {
  const auto setting = [](const char* name, const char* otherwise) -> std::string {
    const char* value = std::getenv(name);
    return value != nullptr ? value : otherwise;
  };
  return {std::stoi(setting("EMULATED_CARDS", "1")), setting("EMULATED_FAULT_AT_START", ""),
          setting("EMULATED_FAULT_AT_WORK", ""), std::stoi(setting("EMULATED_FAULTY_CARD", "0"))};
}

}  // namespace emulator
