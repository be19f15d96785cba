include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tilecast)

install(TARGETS tilecast EXPORT tilecast INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/tilecast TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
# A library found outside the system's folders must still be found after installation.
set_target_properties(tilecast PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

# The library exposes none of its dependencies, so its exported target is the whole package.
install(EXPORT tilecast NAMESPACE tilecast:: FILE tilecastConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(tilecastConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/tilecastConfigVersion.cmake DESTINATION ${package_dir})

if(TARGET tilecast_cli)
  install(TARGETS tilecast_cli)
  set_target_properties(tilecast_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
