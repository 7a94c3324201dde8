# Built if Vulkan's loader and cJSON are installed (Debian: libvulkan-dev libcjson-dev).
find_package(Vulkan QUIET)
find_package(cJSON QUIET)
if(Vulkan_FOUND AND cJSON_FOUND)
  add_executable(vulkan-host main.c device.c pipeline.c)
  set_target_properties(vulkan-host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  # Drivers do not expect a sanitizer.
  target_compile_options(vulkan-host PRIVATE -fno-sanitize=all)
  target_link_options(vulkan-host PRIVATE -fno-sanitize=all)
  target_link_libraries(vulkan-host PRIVATE Vulkan::Vulkan cjson)
endif()
