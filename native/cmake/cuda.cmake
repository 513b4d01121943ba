# The code for the GPU is compiled twice: by nvcc where there is one, and for the host against
# gpu/emulator/. Both are object libraries, as nothing refers to a codec's entry by name.
find_sources(cuda_kernel_sources MATCHING "\\.cu$")
find_sources(gpu_host_sources MATCHING ${GPU_PATHS} "\\.cpp$"
  EXCEPT ${PROGRAM_PATHS} ${EMULATOR_PATHS})
set(warp_definitions CF_CUDA CF_ISA=cuda)

find_package(Threads REQUIRED)

if(COLDFRAME_CUDA AND NOT COLDFRAME_SANITIZE AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  include(CheckLanguage)
  # Code for 8.0 also runs on 8.6 and 8.9, and later cards compile the PTX of 9.0.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "GPU generations to compile for")
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
    find_package(CUDAToolkit 12)
  endif()
endif()

if(CUDAToolkit_FOUND)
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
  # CMake before 3.25.2 does not know that nvcc has C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  add_library(gpu_cuda OBJECT ${cuda_kernel_sources} ${gpu_host_sources})
  compile_in_groups(gpu_cuda)
  target_compile_definitions(gpu_cuda PRIVATE ${warp_definitions})
  set(nvcc_flags --expt-relaxed-constexpr --fmad=false -Xcompiler=-ffp-contract=off
    -Xptxas=--warn-on-spills)
  if(COLDFRAME_FORBID_SPILLS)
    list(APPEND nvcc_flags -Xptxas=--warning-as-error)
  endif()
  target_compile_options(gpu_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_flags}>")
  target_link_libraries(gpu_cuda PUBLIC CUDA::cudart_static Threads::Threads)
endif()

# The emulator's fibers are written for this one platform.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  foreach(source ${cuda_kernel_sources})
    file(CONFIGURE OUTPUT emulated/${source}.cpp CONTENT "#include \"${source}\"\n")
    list(APPEND emulated_kernels ${CMAKE_CURRENT_BINARY_DIR}/emulated/${source}.cpp)
  endforeach()
  add_library(gpu_emulated OBJECT EXCLUDE_FROM_ALL
    ${emulated_kernels} ${gpu_host_sources} gpu/emulator/fibers.cpp gpu/emulator/runtime.cpp)
  compile_in_groups(gpu_emulated)
  target_compile_definitions(gpu_emulated PRIVATE ${warp_definitions})
  target_include_directories(gpu_emulated PUBLIC gpu/emulator)
  target_link_libraries(gpu_emulated PUBLIC Threads::Threads)
  if(COLDFRAME_SANITIZE)
    target_compile_options(gpu_emulated PRIVATE -fno-sanitize=fuzzer-no-link)
    set_source_files_properties(gpu/emulator/fibers.cpp PROPERTIES
      COMPILE_OPTIONS "-O2;-fno-sanitize=all")
  else()
    target_compile_options(gpu_emulated PRIVATE -O1)
  endif()
endif()
