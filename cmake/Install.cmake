# What `cmake --install` and `cpack` deliver. The tree may be moved after it is installed.

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/spvllc)
install(TARGETS spvllc spvllc_shared spvllc_static spvllc_llvm EXPORT spvllcTargets)
install(DIRECTORY include/spvllc TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)

# The links to ../../bin/spvllc.
install(DIRECTORY ${PROJECT_BINARY_DIR}/libexec/spvllc DESTINATION libexec)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(${generated}/spvllcConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT spvllcTargets NAMESPACE spvllc:: DESTINATION ${package_folder})
install(FILES cmake/spvllcConfig.cmake cmake/AddKernel.cmake ${generated}/spvllcConfigVersion.cmake
  DESTINATION ${package_folder})

file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH include_from_prefix ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN LLVM_LIBRARIES " " llvm_archives)
configure_file(cmake/spvllc.pc.in ${generated}/spvllc.pc @ONLY)
install(FILES ${generated}/spvllc.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

add_custom_command(OUTPUT ${generated}/spvllc.1 ${generated}/spvllc.bash
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tools/spvllc/generate_manual.py ${generated}
  DEPENDS tools/spvllc/generate_manual.py tools/spvllc/options.def tools/spvllc/spvllc.1.in
    tools/spvllc/spvllc.bash.in)
add_custom_target(spvllc_manual ALL DEPENDS ${generated}/spvllc.1)
install(FILES ${generated}/spvllc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/spvllc.bash RENAME spvllc
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The spvllc authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
# The tool is static. Only the shared library needs LLVM, and only source code needs clang.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libc6)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libllvm22, clang-22")
include(CPack)
