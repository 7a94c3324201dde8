add_executable(spvllc-fuzz fuzz.c)
set_target_properties(spvllc-fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_include_directories(spvllc-fuzz PRIVATE ${PROJECT_SOURCE_DIR}/src ${generated} ${SPIRV_INCLUDE_DIR}
  ${LLVM_INCLUDE_DIR})
target_link_libraries(spvllc-fuzz PRIVATE spvllc_objects)
target_link_options(spvllc-fuzz PRIVATE -fsanitize=fuzzer -Wl,--gc-sections)
