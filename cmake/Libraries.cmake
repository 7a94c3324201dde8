# libspvllc. Neither kind holds a copy of LLVM, since a module that the caller passes is only of use
# to the LLVM that made it.

add_library(spvllc_shared SHARED $<TARGET_OBJECTS:spvllc_objects>)
set_target_properties(spvllc_shared PROPERTIES VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(spvllc_shared PRIVATE ${LLVM_SHARED_LIBRARY} m Threads::Threads)
target_link_options(spvllc_shared PRIVATE -Wl,--gc-sections)

# An archive's hidden symbols would still collide with the user's, so they are made local.
set(whole ${PROJECT_BINARY_DIR}/spvllc.o)
add_custom_command(OUTPUT ${whole}
  COMMAND ${CMAKE_LINKER} -r -o ${whole} $<TARGET_OBJECTS:spvllc_objects>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${whole}
  DEPENDS spvllc_objects $<TARGET_OBJECTS:spvllc_objects> COMMAND_EXPAND_LISTS VERBATIM)
add_library(spvllc_static STATIC ${whole})
set_target_properties(spvllc_static PROPERTIES LINKER_LANGUAGE C)
target_link_libraries(spvllc_static INTERFACE m pthread)

foreach(kind shared static)
  set_target_properties(spvllc_${kind} PROPERTIES OUTPUT_NAME spvllc
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_include_directories(spvllc_${kind} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
foreach(kind shared static llvm)
  set_target_properties(spvllc_${kind} PROPERTIES EXPORT_NAME ${kind})
  add_library(spvllc::${kind} ALIAS spvllc_${kind})
endforeach()
