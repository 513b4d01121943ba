# core/ is compiled once, and cpu/ once for each instruction set (see core/isa.h).
find_sources(core_sources core/*.cpp)
find_sources(cpu_sources cpu/*.cpp)

add_library(codecs_core OBJECT ${core_sources})
compile_in_groups(codecs_core)

set(INSTRUCTION_SETS portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND INSTRUCTION_SETS avx2 avx512)
  set(avx2_FLAGS -mavx2 -mbmi -mbmi2 -mpopcnt)
  set(avx512_FLAGS ${avx2_FLAGS} -mavx512f -mavx512bw -mavx512cd -mavx512dq -mavx512vl)
endif()

# Compiles the sources once for each instruction set, as the libraries <name>_<set>.
function(add_for_each_instruction_set name)
  foreach(isa ${INSTRUCTION_SETS})
    add_library(${name}_${isa} OBJECT ${ARGN})
    target_compile_definitions(${name}_${isa} PRIVATE CF_ISA=${isa})
    target_compile_options(${name}_${isa} PRIVATE ${${isa}_FLAGS})
  endforeach()
endfunction()

if(cpu_sources)
  add_for_each_instruction_set(codecs ${cpu_sources})
endif()

# The objects of the codecs, and of any other libraries made by the function above. They go last on
# the link line, in rising order: the linker keeps the first copy of an inline function that it
# meets, so no caller is handed instructions newer than its own.
function(codec_objects result)
  set(objects $<TARGET_OBJECTS:codecs_core>)
  foreach(isa ${INSTRUCTION_SETS})
    foreach(name codecs ${ARGN})
      if(TARGET ${name}_${isa})
        list(APPEND objects $<TARGET_OBJECTS:${name}_${isa}>)
      endif()
    endforeach()
  endforeach()
  set(${result} ${objects} PARENT_SCOPE)
endfunction()
