# A mount is held by a program of its own, so that the addon has no trace of libfuse.
if(COLDFRAME_FUSE AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  find_path(FUSE_INCLUDE_DIR fuse3/fuse_lowlevel.h)
  find_library(FUSE_LIBRARY fuse3)
  if(FUSE_INCLUDE_DIR AND FUSE_LIBRARY)
    add_executable(coldframe-mount mount/main.cpp)
    set_target_properties(coldframe-mount PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
    target_compile_definitions(coldframe-mount PRIVATE _FILE_OFFSET_BITS=64)
    target_link_libraries(coldframe-mount PRIVATE ${FUSE_LIBRARY})
  endif()
endif()
