# Bindings are object libraries, as they register themselves and nothing refers to them by name.
function(add_bindings name)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  target_include_directories(${name} SYSTEM PRIVATE ${CMAKE_JS_INC})
  target_compile_definitions(${name} PRIVATE
    NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_ADDON_API_CPP_EXCEPTIONS_ALL
    # A cancelled job ends its workers in mid-call, where nothing can be thrown to JavaScript.
    NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
  target_compile_options(${name} PRIVATE -O1)
  compile_in_groups(${name})
endfunction()

# Makes build/Release/<name>.node from object libraries and the CPU codecs.
function(add_addon name)
  foreach(library binding_module ${ARGN})
    list(APPEND objects $<TARGET_OBJECTS:${library}>)
  endforeach()
  add_library(${name} MODULE ${objects})
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX ".node" LINKER_LANGUAGE CXX)
  target_link_libraries(${name} PRIVATE codecs ${CMAKE_JS_LIB})
  # Node unloads an addon with the last worker that used it, while CUDA's exit hooks
  # still point into it.
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(${name} PRIVATE "LINKER:-z,nodelete")
  endif()
endfunction()

find_sources(cpu_bindings MATCHING ${BINDING_PATHS} EXCEPT ${GPU_PATHS} "^binding/module\\.cpp$")
find_sources(gpu_bindings MATCHING ${BINDING_PATHS} ${GPU_PATHS} EXCEPT ${EMULATOR_PATHS})

# xxHash comes with Zstandard's source, in the zstd-napi package. Node knows where npm put that.
execute_process(COMMAND node -p "path.dirname(require.resolve('zstd-napi/package.json'))"
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} OUTPUT_VARIABLE zstd_package
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set_source_files_properties(binding/memory_hash.cpp PROPERTIES
  INCLUDE_DIRECTORIES ${zstd_package}/deps/zstd/lib/common COMPILE_OPTIONS -O2)

add_bindings(binding_module binding/module.cpp ${CMAKE_JS_SRC})
add_bindings(binding ${cpu_bindings})
add_addon(coldframe binding)

if(TARGET gpu_cuda)
  add_bindings(binding_cuda ${gpu_bindings})
  target_link_libraries(binding_cuda PRIVATE CUDA::toolkit)
  add_addon(coldframe_cuda binding_cuda gpu_cuda)
  target_link_libraries(coldframe_cuda PRIVATE CUDA::cudart_static)
endif()

# The CUDA addon on an emulated GPU. Only the tests build it.
if(TARGET gpu_emulated)
  add_bindings(binding_emulated ${gpu_bindings} gpu/emulator/binding.cpp)
  target_include_directories(binding_emulated PRIVATE gpu/emulator)
  add_addon(coldframe_emulated binding_emulated gpu_emulated)
  set_target_properties(coldframe_emulated PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
