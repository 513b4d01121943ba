if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let several checkouts share one cache.
  get_filename_component(checkout ${CMAKE_CURRENT_SOURCE_DIR} DIRECTORY)
  set(CMAKE_CXX_COMPILER_LAUNCHER
    ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${checkout} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

include_directories(${CMAKE_CURRENT_SOURCE_DIR})

# A fused multiply-add rounds differently, and every machine must fit the same weights.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-Wall;-Wextra;-Wno-psabi>")

if(COLDFRAME_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_definitions(COLDFRAME_SANITIZE)
  add_link_options(-fsanitize=address,undefined)
endif()
if(COLDFRAME_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,stack-depth)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

# Compiles a library's C++ files a folder at a time, or in cuda/ a codec at a time, as most of the
# time goes on their headers. So private names must differ within each such group.
function(compile_in_groups library)
  get_target_property(sources ${library} SOURCES)
  foreach(source ${sources})
    if(source MATCHES "/native/(cuda/(gpx|volume|waveform)_|core/|core/[a-z]+/|binding/|binding/cuda/)[a-z_]+\\.cpp$")
      string(REPLACE "/" "_" group ${CMAKE_MATCH_1})
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
  set_target_properties(${library} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# The source files that match the patterns, looked for again at each build.
function(find_sources result)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
  set(${result} ${found} PARENT_SCOPE)
endfunction()
