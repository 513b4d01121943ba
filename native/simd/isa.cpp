#include "simd/isa.h"

#include <atomic>
#include <stdexcept>
#include <string>

#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace coldframe {
namespace {

std::atomic<Isa>& chosenIsa() {
  static std::atomic<Isa> chosen{supportedIsas().back()};
  return chosen;
}

}  // namespace

std::vector<Isa> supportedIsas() {
  std::vector<Isa> supported{Isa::Portable};
#ifdef __x86_64__
  const bool hasAvx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                       __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
  const bool hasAvx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                         __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
                         __builtin_cpu_supports("avx512vl");
  if (hasAvx2) supported.push_back(Isa::Avx2);
  if (hasAvx2 && hasAvx512) supported.push_back(Isa::Avx512);
#elif defined(__aarch64__) && defined(__linux__)
  // Every such processor has NEON, but a few of the first lack the CRC instructions.
  if ((getauxval(AT_HWCAP) & HWCAP_CRC32) != 0) supported.push_back(Isa::Neon);
#elif defined(__aarch64__)
  supported.push_back(Isa::Neon);
#endif
  return supported;
}

Isa activeIsa() { return chosenIsa().load(std::memory_order_relaxed); }

void useIsa(Isa isa) { chosenIsa() = isaNamed(isaName(isa)); }

const char* isaName(Isa isa) {
  if (isa == Isa::Neon) return "neon";
  if (isa == Isa::Avx512) return "avx512";
  return isa == Isa::Avx2 ? "avx2" : "portable";
}

Isa isaNamed(std::string_view name) {
  for (const Isa isa : supportedIsas()) {
    if (name == isaName(isa)) return isa;
  }
  throw std::invalid_argument("this processor has no instruction set named " + std::string(name));
}

}  // namespace coldframe
