# cmake-js starts here. Everything is in native/, which also builds with CMake alone.
cmake_minimum_required(VERSION 3.22)
# Otherwise the addon would need a macOS as new as the one that built it.
set(CMAKE_OSX_DEPLOYMENT_TARGET 12.0 CACHE STRING "The oldest macOS to run on")
project(coldframe LANGUAGES CXX)
add_subdirectory(native)
