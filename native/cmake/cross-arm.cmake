# A toolchain file, which builds for AArch64 Linux on Debian for x86-64 and runs programs under qemu.
# .ci/arm installs what it needs. The compiler is GCC, unless LIBCXX names the folder of an AArch64
# libc++. It is then Clang with that library, which is the nearest thing here to Apple's compiler.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
# This core has NEON but no SVE, like Apple's.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu neoverse-n1)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES LIBCXX)
if(LIBCXX)
  set(CMAKE_CXX_COMPILER clang++-19)
  set(CMAKE_CXX_COMPILER_TARGET aarch64-linux-gnu)
  set(CMAKE_CXX_FLAGS_INIT "-nostdinc++ -isystem ${LIBCXX}/include/c++/v1")
  # Node has libstdc++, whose functions for exceptions would take the place of this library's.
  set(CMAKE_MODULE_LINKER_FLAGS_INIT -Wl,--exclude-libs,ALL)
  set(CMAKE_CXX_STANDARD_LIBRARIES "-nostdlib++ ${LIBCXX}/lib/libc++.a ${LIBCXX}/lib/libc++abi.a")
else()
  set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
  set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
endif()
