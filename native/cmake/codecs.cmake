# The library `codecs` holds all that runs on the CPU, apart from the bindings.
set(INSTRUCTION_SETS portable)
# The compiler is asked, since on a Mac it may build for another processor than CMake runs on.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" BUILDS_FOR_X86_64)
check_cxx_symbol_exists(__aarch64__ "" BUILDS_FOR_AARCH64)
if(BUILDS_FOR_X86_64)
  list(APPEND INSTRUCTION_SETS avx2 avx512)
  set(avx2_DEFINITIONS CF_AVX2)
  set(avx512_DEFINITIONS CF_AVX2 CF_AVX512)
elseif(BUILDS_FOR_AARCH64)
  list(APPEND INSTRUCTION_SETS neon)
  set(neon_DEFINITIONS CF_NEON)
  # A plain `char` is unsigned on Linux for Arm, and signed everywhere else that this is built.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fsigned-char>)
  # On Arm alone, GCC reorders instructions before it gives out registers, and then runs out of them.
  set(neon_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-schedule-insns>)
endif()

# Adds the sources to `target` once for each instruction set. No compiler flag enables its
# instructions, for the reason that simd/target.h gives.
function(add_for_each_instruction_set target)
  foreach(isa ${INSTRUCTION_SETS})
    add_library(${target}_${isa} OBJECT ${ARGN})
    compile_in_groups(${target}_${isa})
    target_compile_definitions(${target}_${isa} PRIVATE CF_ISA=${isa} ${${isa}_DEFINITIONS})
    target_compile_options(${target}_${isa} PRIVATE ${${isa}_OPTIONS})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${isa}>)
  endforeach()
endfunction()

set(other_paths ${GPU_PATHS} ${BINDING_PATHS} ${PROGRAM_PATHS})
find_sources(common_sources EXCEPT "/cpu/" ${other_paths})
find_sources(kernel_sources MATCHING "/cpu/" EXCEPT ${other_paths})
add_library(codecs STATIC ${common_sources})
compile_in_groups(codecs)
add_for_each_instruction_set(codecs ${kernel_sources})
