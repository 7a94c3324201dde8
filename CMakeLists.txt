cmake_minimum_required(VERSION 4.4)
project(spvllc VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "A fast LLVM IR to SPIR-V code generator for OpenCL and Vulkan")

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
option(SPVLLC_WERROR "Treat warnings as errors" OFF)
set(SPVLLC_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include(cmake/Dependencies.cmake)

add_compile_options(-Wall -Wextra -Wshadow -Wmissing-prototypes -Wno-missing-field-initializers
  $<$<BOOL:${SPVLLC_WERROR}>:-Werror> -ffunction-sections -fdata-sections)
if(SPVLLC_SANITIZE)
  add_compile_options(-fsanitize=${SPVLLC_SANITIZE} -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=${SPVLLC_SANITIZE})
endif()

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${generated}/grammar_tables.c ${generated}/grammar_enums.h
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/src/spirv/generate_grammar.py
    ${SPIRV_INCLUDE_DIR}/spirv/unified1 ${generated}
  DEPENDS src/spirv/generate_grammar.py src/spirv/internal.grammar.json
    ${SPIRV_INCLUDE_DIR}/spirv/unified1/spirv.core.grammar.json)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
add_library(spvllc_objects OBJECT ${library_sources} ${generated}/grammar_tables.c)
set_target_properties(spvllc_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(spvllc_objects PUBLIC include PRIVATE src ${generated})
target_include_directories(spvllc_objects SYSTEM PRIVATE ${LLVM_INCLUDE_DIR} ${SPIRV_INCLUDE_DIR})
target_compile_options(spvllc_objects PRIVATE -fno-plt)
target_compile_definitions(spvllc_objects PRIVATE SPVLLC_VERSION="${PROJECT_VERSION}")
target_link_libraries(spvllc_objects PUBLIC spvllc_llvm m Threads::Threads)

include(GNUInstallDirs)
include(cmake/Libraries.cmake)
include(cmake/AddKernel.cmake)
add_subdirectory(tools/spvllc)
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

include(cmake/Install.cmake)
add_subdirectory(examples/opencl-host)
add_subdirectory(test/Library/Inputs)
if(SPVLLC_SANITIZE MATCHES fuzzer-no-link)
  add_subdirectory(test/Fuzz)
endif()
add_subdirectory(examples/vulkan-host)
add_subdirectory(test/HLSL/Inputs)
