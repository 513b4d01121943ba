find_sources(binding_sources binding/*.cpp)

# An object library, so that it comes before the codecs on the link line (see codecs.cmake).
add_library(binding OBJECT ${binding_sources} ${CMAKE_JS_SRC})
target_include_directories(binding SYSTEM PRIVATE ${CMAKE_JS_INC})
target_compile_definitions(binding PRIVATE
  NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_ADDON_API_CPP_EXCEPTIONS_ALL
  # A cancelled job ends its workers in mid-call, where nothing can be thrown to JavaScript.
  NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
target_compile_options(binding PRIVATE -O1)

codec_objects(codecs)
add_library(coldframe MODULE $<TARGET_OBJECTS:binding> ${codecs})
set_target_properties(coldframe PROPERTIES PREFIX "" SUFFIX ".node")
target_link_libraries(coldframe PRIVATE ${CMAKE_JS_LIB})
