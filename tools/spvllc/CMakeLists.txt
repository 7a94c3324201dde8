file(GLOB tool_sources CONFIGURE_DEPENDS *.c)
add_executable(spvllc ${tool_sources} $<TARGET_OBJECTS:spvllc_objects>)
add_executable(spvllc::spvllc ALIAS spvllc)
set_target_properties(spvllc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_include_directories(spvllc PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(spvllc SYSTEM PRIVATE ${LLVM_INCLUDE_DIR})
target_compile_definitions(spvllc PRIVATE _GNU_SOURCE LLVM_VERSION="${LLVM_VERSION}")

# The verifier's C functions share an object with the list of every analysis. From the archive, that
# would bring them all in, and their constructors would take a tenth of a small file's time.
set(analysis_objects Analysis.cpp.o MemoryProfileInfo.cpp.o ModuleSummaryAnalysis.cpp.o)
llvm_config(LLVM_LIB_DIR --libdir)
execute_process(COMMAND ${CMAKE_AR} x ${LLVM_LIB_DIR}/libLLVMAnalysis.a ${analysis_objects}
  WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
list(TRANSFORM analysis_objects PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
list(REMOVE_ITEM LLVM_LIBRARIES ${LLVM_LIB_DIR}/libLLVMAnalysis.a)
target_link_libraries(spvllc PRIVATE ${analysis_objects} ${LLVM_LIBRARIES} stdc++ m Threads::Threads)

# Loading shared libraries would take longer than compiling a small module.
if(SPVLLC_SANITIZE)
  target_compile_definitions(spvllc PRIVATE SPVLLC_SANITIZE)
else()
  target_link_options(spvllc PRIVATE -static)
  # libgcc would walk every unwind record at start-up, a tenth of a small file's time. Its weak
  # references are made null, and the unwinder uses the linker's table instead.
  target_link_options(spvllc PRIVATE
    LINKER:--eh-frame-hdr,--defsym=__register_frame_info=0,--defsym=__deregister_frame_info=0)
endif()
target_link_options(spvllc PRIVATE -Wl,--gc-sections $<$<CONFIG:Release>:-s> ${fast_linker})
# Fewer page faults: the constructors lie together, and huge pages can map the code.
if(fast_linker)
  target_link_options(spvllc PRIVATE -Wl,-z,keep-text-section-prefix,-z,max-page-size=0x200000,--no-rosegment)
endif()

# The Khronos translator's names, in a folder of their own: only those who ask have it replaced.
set(drop_in ${PROJECT_BINARY_DIR}/libexec/spvllc)
file(MAKE_DIRECTORY ${drop_in})
foreach(name llvm-spirv llvm-spirv-22)
  file(CREATE_LINK ../../bin/spvllc ${drop_in}/${name} SYMBOLIC)
endforeach()
