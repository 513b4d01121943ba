# The library `codecs` holds all that runs on the CPU, apart from the bindings.
set(INSTRUCTION_SETS portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND INSTRUCTION_SETS avx2 avx512)
  set(avx2_DEFINITIONS CF_AVX2)
  set(avx512_DEFINITIONS CF_AVX2 CF_AVX512)
endif()

# Adds the sources to `target` once for each instruction set. They get no compiler flag for it, for
# the reason that simd/target.h gives.
function(add_for_each_instruction_set target)
  foreach(isa ${INSTRUCTION_SETS})
    add_library(${target}_${isa} OBJECT ${ARGN})
    compile_in_groups(${target}_${isa})
    target_compile_definitions(${target}_${isa} PRIVATE CF_ISA=${isa} ${${isa}_DEFINITIONS})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${isa}>)
  endforeach()
endfunction()

set(other_paths ${GPU_PATHS} ${BINDING_PATHS} ${PROGRAM_PATHS})
find_sources(common_sources EXCEPT "/cpu/" ${other_paths})
find_sources(kernel_sources MATCHING "/cpu/" EXCEPT ${other_paths})
add_library(codecs STATIC ${common_sources})
compile_in_groups(codecs)
add_for_each_instruction_set(codecs ${kernel_sources})
