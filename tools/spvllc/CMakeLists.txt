file(GLOB tool_sources CONFIGURE_DEPENDS *.c)
add_executable(spvllc ${tool_sources})
set_target_properties(spvllc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(spvllc PRIVATE spvllc_objects)
target_link_options(spvllc PRIVATE -Wl,--gc-sections)

# Loading shared libraries would take longer than compiling a small module.
if(NOT SPVLLC_SANITIZE)
  target_link_options(spvllc PRIVATE -static)
endif()
if(EXISTS ${LLVM_BIN_DIR}/ld.lld)
  target_link_options(spvllc PRIVATE -B${LLVM_BIN_DIR} -fuse-ld=lld)
endif()
