# cmake-js starts here. Everything is in native/, which also builds with CMake alone.
cmake_minimum_required(VERSION 3.22)
project(coldframe LANGUAGES CXX)
add_subdirectory(native)
