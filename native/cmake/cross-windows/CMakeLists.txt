# Builds zstd-napi's own addon for .ci/windows. On Windows itself, npm downloads that ready made.
cmake_minimum_required(VERSION 3.22)
project(zstd_napi LANGUAGES C CXX)
include(../node.cmake)

find_npm_package(package zstd-napi)
set(zstd ${package}/deps/zstd/lib)
file(GLOB sources ${package}/src/*.cc ${zstd}/common/*.c ${zstd}/compress/*.c ${zstd}/decompress/*.c)
add_library(binding MODULE ${sources})
link_as_addon(binding)
target_compile_features(binding PRIVATE cxx_std_17)
target_include_directories(binding PRIVATE ${zstd})
# As its binding.gyp and zstd.gyp have them for Windows.
target_compile_definitions(binding PRIVATE
  NAPI_CPP_EXCEPTIONS NODE_ADDON_API_DISABLE_DEPRECATED NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS
  NODE_API_NO_EXTERNAL_BUFFERS_ALLOWED ZSTD_MULTITHREAD ZSTD_NO_TRACE ZSTD_DISABLE_ASM)
