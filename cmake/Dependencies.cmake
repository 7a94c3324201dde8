# The compiler, LLVM 22, a current SPIRV-Headers, and Python for the grammar generator.

if(NOT (CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 16) AND
   NOT (CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 22))
  message(FATAL_ERROR "spvllc needs GCC 16 or clang 22, but ${CMAKE_C_COMPILER} is ${CMAKE_C_COMPILER_VERSION}")
endif()

find_package(Threads REQUIRED)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

# LLVM's own CMake package needs a C++ compiler and every library that LLVM can use.
find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config REQUIRED)
function(llvm_config variable)
  execute_process(COMMAND ${LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE words COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(words UNIX_COMMAND "${words}")
  set(${variable} ${words} PARENT_SCOPE)
endfunction()
llvm_config(LLVM_VERSION --version)
if(NOT LLVM_VERSION MATCHES "^22[.]")
  message(FATAL_ERROR "spvllc needs LLVM 22 (Debian: llvm-22-dev), but ${LLVM_CONFIG} is ${LLVM_VERSION}")
endif()
llvm_config(LLVM_INCLUDE_DIR --includedir)
llvm_config(LLVM_BIN_DIR --bindir)
if(EXISTS ${LLVM_BIN_DIR}/ld.lld)
  set(fast_linker -B${LLVM_BIN_DIR} -fuse-ld=lld)
endif()
# No passes: merely linking them would double the time that a small file takes.
llvm_config(LLVM_LIBRARIES --link-static --libfiles core irreader bitreader bitwriter analysis target linker)
llvm_config(LLVM_SHARED_LIBRARY --link-shared --libfiles)
add_library(spvllc_llvm INTERFACE)
target_link_libraries(spvllc_llvm INTERFACE ${LLVM_LIBRARIES} stdc++)
# What is never called would need zlib and zstd.
target_link_options(spvllc_llvm INTERFACE -Wl,--gc-sections)

# Debian 12's SPIRV-Headers is too old; SPV_KHR_abort marks a release that is new enough.
function(is_current_spirv_headers result folder)
  file(STRINGS ${folder}/spirv/unified1/spirv.h marker REGEX "SpvOpAbortKHR")
  if(NOT marker)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_path(SPIRV_INCLUDE_DIR spirv/unified1/spirv.core.grammar.json
  HINTS ${PROJECT_SOURCE_DIR}/.tools/include ENV CONDA_PREFIX PATH_SUFFIXES include
  VALIDATOR is_current_spirv_headers)
if(NOT SPIRV_INCLUDE_DIR)
  include(FetchContent)
  FetchContent_Declare(spirv_headers GIT_REPOSITORY https://github.com/KhronosGroup/SPIRV-Headers
    GIT_TAG vulkan-sdk-1.4.350.0 GIT_SHALLOW ON SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(spirv_headers)
  set(SPIRV_INCLUDE_DIR ${spirv_headers_SOURCE_DIR}/include)
endif()
