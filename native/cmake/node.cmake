# How a library becomes an addon that loads in both Node and Electron, on each system.

# Sets `result` to a package's folder. Node knows where npm put that.
function(find_npm_package result name)
  execute_process(COMMAND node -p "path.dirname(require.resolve('${name}/package.json'))"
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} OUTPUT_VARIABLE folder
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(TO_CMAKE_PATH "${folder}" folder)
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

function(link_for_windows target)
  # node-api-headers lists Node's exports, from which the import library is made.
  find_file(NODE_API_EXPORTS node_api.def PATHS ${CMAKE_JS_INC} PATH_SUFFIXES ../def
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  get_filename_component(compiler_folder ${CMAKE_CXX_COMPILER} DIRECTORY)
  find_program(LLVM_DLLTOOL llvm-dlltool HINTS ${compiler_folder} REQUIRED)
  set(machine i386:x86-64)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "ARM64|aarch64")
    set(machine arm64)
  endif()
  set(imports ${CMAKE_CURRENT_BINARY_DIR}/node_api.lib)
  execute_process(COMMAND ${LLVM_DLLTOOL} -m ${machine} -d ${NODE_API_EXPORTS} -l ${imports}
    COMMAND_ERROR_IS_FATAL ANY)

  target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/windows_host.cpp)
  target_link_libraries(${target} PRIVATE ${imports} delayimp)
  # The C++ library goes inside, so that the addon needs only what comes with Windows.
  target_link_options(${target} PRIVATE -fuse-ld=lld -static -s "LINKER:--delayload=NODE.EXE")
  # cmake-js names this folder on other systems only.
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/$<CONFIG>)
endfunction()

# `target` is a MODULE, which gets none of the linker flags that cmake-js sets for SHARED libraries.
function(link_as_addon target)
  set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX ".node" LINKER_LANGUAGE CXX)
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_JS_INC})
  if(WIN32)
    link_for_windows(${target})
  elseif(APPLE)
    target_link_options(${target} PRIVATE "SHELL:-undefined dynamic_lookup")
  elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Node unloads an addon with the last worker that used it, before that thread's destructors run.
    target_link_options(${target} PRIVATE "LINKER:-z,nodelete")
  endif()
endfunction()
