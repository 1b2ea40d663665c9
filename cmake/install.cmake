include(CMakePackageConfigHelpers)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/regait)
install(TARGETS regait EXPORT regait-targets)
install(EXPORT regait-targets NAMESPACE regait:: DESTINATION ${config_dir})
install(DIRECTORY include/regait TYPE INCLUDE)
install(DIRECTORY robots DESTINATION ${CMAKE_INSTALL_DATADIR}/regait)
install(FILES LICENSE TYPE DOC)
# A wheel is no place for an installed program to depend on, so its library comes along.
if(REGAIT_WITH_PHYSICS AND wheel_library)
  install(FILES ${wheel_library} DESTINATION ${CMAKE_INSTALL_LIBDIR}/regait)
  get_filename_component(bundled_mujoco ${wheel_library} NAME)
endif()
if(REGAIT_BUILD_CLI)
  set_target_properties(regait_cli PROPERTIES
    INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR}/regait INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS regait_cli)
endif()

write_basic_package_version_file(regait-config-version.cmake COMPATIBILITY SameMinorVersion)
configure_file(cmake/regait-config.cmake.in regait-config.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/regait-config.cmake
              ${PROJECT_BINARY_DIR}/regait-config-version.cmake
        DESTINATION ${config_dir})
