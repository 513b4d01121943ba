// Each file in a cpu/ folder is compiled once per instruction set, inside `namespace
// coldframe::CF_ISA` (see target.h). It offers its entry points as a struct of function pointers,
// and callers get the struct that suits this processor.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace coldframe {

enum class Isa : uint8_t { Portable, Avx2, Avx512, Neon };

/// Returns the instruction sets that this processor can run, slowest first.
std::vector<Isa> supportedIsas();
/// Returns the fastest supported instruction set, unless `useIsa` chose another.
Isa activeIsa();
/// Chooses the instruction set for the whole process. Throws if the processor lacks it.
void useIsa(Isa isa);

const char* isaName(Isa isa);
Isa isaNamed(std::string_view name);

}  // namespace coldframe

/// In `namespace coldframe`, declares `const Kernels& name()`. The file in cpu/ then defines
/// `const Kernels name = {...};` in `namespace coldframe::CF_ISA`.
#ifdef __x86_64__
#define CF_DECLARE_KERNELS(Kernels, name)                  \
  namespace portable {                                     \
  extern const Kernels name;                               \
  }                                                        \
  namespace avx2 {                                         \
  extern const Kernels name;                               \
  }                                                        \
  namespace avx512 {                                       \
  extern const Kernels name;                               \
  }                                                        \
  inline const Kernels& name() {                           \
    const Isa isa = activeIsa();                           \
    if (isa == Isa::Avx512) return avx512::name;           \
    return isa == Isa::Avx2 ? avx2::name : portable::name; \
  }
#elif defined(__aarch64__)
#define CF_DECLARE_KERNELS(Kernels, name) \
  namespace portable {                    \
  extern const Kernels name;              \
  }                                       \
  namespace neon {                        \
  extern const Kernels name;              \
  }                                       \
  inline const Kernels& name() { return activeIsa() == Isa::Neon ? neon::name : portable::name; }
#else
#define CF_DECLARE_KERNELS(Kernels, name) \
  namespace portable {                    \
  extern const Kernels name;              \
  }                                       \
  inline const Kernels& name() { return portable::name; }
#endif
