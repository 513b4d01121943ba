// This file makes the mistake that check-instructions.sh looks for, to show that it is found: a
// function in a shared namespace is compiled with AVX2 enabled.
#include "simd/target.h"

CF_BEGIN_ISA
namespace coldframe {

float leaked(float a, float b) { return a * b; }

}  // namespace coldframe
CF_END_ISA
