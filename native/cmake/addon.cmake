find_sources(bindings MATCHING ${BINDING_PATHS})
set_source_files_properties(binding/module.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(coldframe MODULE ${bindings} ${CMAKE_JS_SRC})
set_target_properties(coldframe PROPERTIES PREFIX "" SUFFIX ".node" LINKER_LANGUAGE CXX)
compile_in_groups(coldframe)
target_include_directories(coldframe SYSTEM PRIVATE ${CMAKE_JS_INC})
target_compile_definitions(coldframe PRIVATE
  NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_ADDON_API_CPP_EXCEPTIONS_ALL
  # A cancelled job ends its workers in mid-call, where nothing can be thrown to JavaScript.
  NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
target_compile_options(coldframe PRIVATE -O1)
target_link_libraries(coldframe PRIVATE codecs ${CMAKE_JS_LIB})
# Node unloads an addon with the last worker that used it, before that thread's destructors have run.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(coldframe PRIVATE "LINKER:-z,nodelete")
endif()

# xxHash comes with Zstandard's source, in the zstd-napi package. Node knows where npm put that.
execute_process(COMMAND node -p "path.dirname(require.resolve('zstd-napi/package.json'))"
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} OUTPUT_VARIABLE zstd_package
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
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
