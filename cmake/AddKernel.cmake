# spvllc_add_kernel(NAME SOURCES file... [OUTPUT file] [INCLUDE_DIRECTORIES folder...] [OPTIONS option...])
#
# Compiles the sources to one module, by default NAME.spv, and again when they or their headers change.
# An OUTPUT that ends in .h is a C array, which a target that links NAME can include.
function(spvllc_add_kernel name)
  cmake_parse_arguments(PARSE_ARGV 1 kernel "" OUTPUT "SOURCES;INCLUDE_DIRECTORIES;OPTIONS")
  if(NOT kernel_SOURCES OR kernel_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "spvllc_add_kernel(${name}) takes SOURCES, OUTPUT, INCLUDE_DIRECTORIES and OPTIONS")
  endif()
  if(NOT kernel_OUTPUT)
    set(kernel_OUTPUT ${name}.spv)
  endif()
  cmake_path(ABSOLUTE_PATH kernel_OUTPUT BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  cmake_path(GET kernel_OUTPUT PARENT_PATH output_folder)
  file(MAKE_DIRECTORY ${output_folder})

  set(sources "")
  foreach(source IN LISTS kernel_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    list(APPEND sources ${source})
  endforeach()
  foreach(folder IN LISTS kernel_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND kernel_OPTIONS -I${folder})
  endforeach()

  add_custom_command(OUTPUT ${kernel_OUTPUT}
    COMMAND spvllc::spvllc ${kernel_OPTIONS} --depfile=${kernel_OUTPUT}.d -o ${kernel_OUTPUT} ${sources}
    DEPENDS spvllc::spvllc ${sources} DEPFILE ${kernel_OUTPUT}.d VERBATIM)
  add_library(${name} INTERFACE ${kernel_OUTPUT})
  target_include_directories(${name} INTERFACE ${output_folder})
endfunction()
