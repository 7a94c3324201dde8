file(GLOB tool_sources CONFIGURE_DEPENDS *.c)
add_executable(spvllc ${tool_sources})
add_executable(spvllc::spvllc ALIAS spvllc)
set_target_properties(spvllc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(spvllc PRIVATE spvllc_objects)
target_include_directories(spvllc SYSTEM PRIVATE ${LLVM_INCLUDE_DIR})
target_compile_definitions(spvllc PRIVATE _GNU_SOURCE LLVM_VERSION="${LLVM_VERSION}")

# Loading shared libraries would take longer than compiling a small module.
if(SPVLLC_SANITIZE)
  target_compile_definitions(spvllc PRIVATE SPVLLC_SANITIZE)
else()
  target_link_options(spvllc PRIVATE -static)
endif()
target_link_options(spvllc PRIVATE ${fast_linker})
# Besides making it smaller, this rewrites the file in order, which makes it quicker to map.
if(CMAKE_BUILD_TYPE STREQUAL Release)
  add_custom_command(TARGET spvllc POST_BUILD COMMAND ${CMAKE_STRIP} $<TARGET_FILE:spvllc>)
endif()

# The Khronos translator's names, in a folder of their own: only those who ask have it replaced.
set(drop_in ${PROJECT_BINARY_DIR}/libexec/spvllc)
file(MAKE_DIRECTORY ${drop_in})
foreach(name llvm-spirv llvm-spirv-22)
  file(CREATE_LINK ../../bin/spvllc ${drop_in}/${name} SYMBOLIC)
endforeach()
