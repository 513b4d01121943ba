# Each test/*_test.cpp, bench/*_bench.cpp and test/fuzz/*_fuzz.cpp is a program of that name.
enable_testing()

# CMake puts object libraries on the link line before a target's own sources. Making the program's
# source an object library too keeps the order that codecs.cmake asks for.
function(add_program name source)
  add_library(${name}_main OBJECT ${source})
  codec_objects(codecs ${name})
  add_executable(${name} $<TARGET_OBJECTS:${name}_main> ${ARGN} ${codecs})
endfunction()

add_library(harness OBJECT test/harness.cpp)

file(GLOB test_sources CONFIGURE_DEPENDS test/*_test.cpp)
foreach(source ${test_sources})
  get_filename_component(name ${source} NAME_WE)
  # A test's own code on `Lanes` is in a file of the same name in test/cpu/.
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/test/cpu/${name}.cpp)
    add_for_each_instruction_set(${name} test/cpu/${name}.cpp)
  endif()
  add_program(${name} ${source} $<TARGET_OBJECTS:harness>)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

if(NOT COLDFRAME_SANITIZE)
  file(GLOB bench_sources CONFIGURE_DEPENDS bench/*_bench.cpp)
  foreach(source ${bench_sources})
    get_filename_component(name ${source} NAME_WE)
    add_program(${name} ${source})
  endforeach()

  find_package(charls QUIET)
  if(charls_FOUND)
    target_compile_definitions(volume_bench_main PRIVATE COLDFRAME_CHARLS)
    target_link_libraries(volume_bench_main PRIVATE charls)
    target_link_libraries(volume_bench PRIVATE charls)
  endif()
endif()

if(COLDFRAME_FUZZ)
  file(GLOB fuzz_sources CONFIGURE_DEPENDS test/fuzz/*_fuzz.cpp)
  foreach(source ${fuzz_sources})
    get_filename_component(name ${source} NAME_WE)
    add_program(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    add_test(NAME ${name} COMMAND ${name} -seed=1 -max_total_time=3)
  endforeach()
endif()
