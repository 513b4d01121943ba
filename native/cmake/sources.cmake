# Sources are found by where they lie, so a new codec or wrapper needs no change here. In any folder:
#
#   *.cpp                compiled once
#   cpu/*.cpp            compiled for each instruction set (see simd/isa.h)
#   binding.cpp          its functions for JavaScript
#   test/NAME_test.cpp   a test program, with its own code on `Lanes` in test/cpu/NAME_test.cpp
#   test/NAME_fuzz.cpp   a fuzzer
#   bench/NAME_bench.cpp a benchmark
#   cuda/                its code for a card's process, with the kernels in *.cu, and their tests
#
# All of binding/ counts as bindings, and all of gpu/ as code for the GPU.
file(GLOB_RECURSE all_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.cu)

set(GPU_PATHS "^gpu/|/cuda/")
set(BINDING_PATHS "^binding/|/binding\\.cpp$")
set(PROGRAM_PATHS "^testing/|/test/|/bench/|^gpu/server/|^mount/|^cmake/")
set(EMULATOR_PATHS "^gpu/emulator/")

# Sets `result` to the sources that match every pattern in MATCHING, and none in EXCEPT.
function(find_sources result)
  cmake_parse_arguments(PARSE_ARGV 1 paths "" "" "MATCHING;EXCEPT")
  set(found ${all_sources})
  foreach(pattern ${paths_MATCHING})
    list(FILTER found INCLUDE REGEX ${pattern})
  endforeach()
  foreach(pattern ${paths_EXCEPT})
    list(FILTER found EXCLUDE REGEX ${pattern})
  endforeach()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Most of the compiler's time goes on headers, so the C++ files of a folder are compiled as one, and
# so are all the bindings. Private names must therefore differ within each such group.
function(compile_in_groups library)
  set_target_properties(${library} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

find_sources(grouped_sources MATCHING "\\.cpp$" EXCEPT ${PROGRAM_PATHS} ${EMULATOR_PATHS})
foreach(source ${grouped_sources})
  get_filename_component(group ${source} DIRECTORY)
  if(source MATCHES ${BINDING_PATHS})
    set(group bindings)
  endif()
  string(REPLACE "/" "_" group ${group})
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
