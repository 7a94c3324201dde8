add_executable(spvllc-fuzz fuzz.c invent.c mutate.c)
set_target_properties(spvllc-fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_include_directories(spvllc-fuzz PRIVATE ${PROJECT_SOURCE_DIR}/src ${generated} ${SPIRV_INCLUDE_DIR}
  ${LLVM_INCLUDE_DIR})
target_link_libraries(spvllc-fuzz PRIVATE spvllc_objects)
target_link_options(spvllc-fuzz PRIVATE -fsanitize=fuzzer -Wl,--gc-sections)
# Only what is tested should pay for coverage.
set_source_files_properties(invent.c mutate.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
