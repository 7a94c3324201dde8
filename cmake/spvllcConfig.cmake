include(${CMAKE_CURRENT_LIST_DIR}/spvllcTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/AddKernel.cmake)
