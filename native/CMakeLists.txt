cmake_minimum_required(VERSION 3.22)
project(coldframe_native LANGUAGES CXX)

option(COLDFRAME_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(COLDFRAME_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)

include(cmake/flags.cmake)
include(cmake/codecs.cmake)
if(CMAKE_JS_VERSION)
  include(cmake/addon.cmake)
else()
  include(cmake/programs.cmake)
endif()
