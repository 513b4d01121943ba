include(${CMAKE_CURRENT_LIST_DIR}/node.cmake)

find_sources(bindings MATCHING ${BINDING_PATHS})
set_source_files_properties(binding/module.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(WIN32)
  # <windows.h> makes macros of ordinary words, so the files that include it are kept together.
  find_sources(file_bindings MATCHING "^binding/file_")
  set_source_files_properties(${file_bindings} PROPERTIES UNITY_GROUP file_bindings)
endif()
add_library(coldframe MODULE ${bindings})
link_as_addon(coldframe)
compile_in_groups(coldframe)
target_compile_definitions(coldframe PRIVATE
  NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_ADDON_API_CPP_EXCEPTIONS_ALL
  # A cancelled job ends its workers in mid-call, where nothing can be thrown to JavaScript.
  NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
target_compile_options(coldframe PRIVATE -O1)
target_link_libraries(coldframe PRIVATE codecs)

# xxHash comes with Zstandard's source, in the zstd-napi package.
find_npm_package(zstd_package zstd-napi)
set_source_files_properties(binding/memory_hash.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${zstd_package}/deps/zstd/lib/common COMPILE_OPTIONS -O2)

# Each card is run by a program of its own, so that the addon has no trace of CUDA.
function(add_card_program name library)
  add_executable(${name} ${ARGN} gpu/server/main.cpp)
  set_target_properties(${name} PROPERTIES
    LINKER_LANGUAGE CXX RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  target_link_libraries(${name} PRIVATE ${library} codecs)
endfunction()

if(TARGET gpu_cuda)
  add_card_program(coldframe-gpu gpu_cuda)
endif()
# Only the tests build this one.
if(TARGET gpu_emulated)
  add_card_program(coldframe-emulated-gpu gpu_emulated EXCLUDE_FROM_ALL)
endif()
