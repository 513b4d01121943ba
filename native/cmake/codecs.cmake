# core/ is compiled once, and cpu/ once for each instruction set (see core/isa.h).
find_sources(core_sources core/*.cpp)
find_sources(cpu_sources cpu/*.cpp)

add_library(codecs_core OBJECT ${core_sources})

# Keep this list in rising order, and last on the link line. The linker keeps the first copy of an
# inline function that it meets, so no caller is handed instructions newer than its own.
set(CODEC_OBJECTS $<TARGET_OBJECTS:codecs_core>)

macro(add_instruction_set name)
  if(cpu_sources)
    add_library(codecs_${name} OBJECT ${cpu_sources})
    target_compile_definitions(codecs_${name} PRIVATE CF_ISA=${name})
    target_compile_options(codecs_${name} PRIVATE ${ARGN})
    list(APPEND CODEC_OBJECTS $<TARGET_OBJECTS:codecs_${name}>)
  endif()
endmacro()

add_instruction_set(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2_flags -mavx2 -mbmi -mbmi2 -mpopcnt)
  add_instruction_set(avx2 ${avx2_flags})
  add_instruction_set(avx512 ${avx2_flags} -mavx512f -mavx512bw -mavx512cd -mavx512dq -mavx512vl)
endif()
