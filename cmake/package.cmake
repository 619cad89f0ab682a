# Installs what find_package(tickwire) reads, and the manual.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tickwire)
set(proto_folder ${CMAKE_INSTALL_DATADIR}/tickwire/proto)

configure_package_config_file(cmake/tickwire-config.cmake.in tickwire-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS proto_folder)
write_basic_package_version_file(tickwire-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(EXPORT tickwire NAMESPACE tickwire:: FILE tickwire-targets.cmake
        DESTINATION ${package_folder})
install(FILES cmake/dependencies.cmake cmake/page.cmake cmake/embed_page.cmake
              cmake/game_module.cmake cmake/exports.map
              ${PROJECT_BINARY_DIR}/tickwire-config.cmake
              ${PROJECT_BINARY_DIR}/tickwire-config-version.cmake
        DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  install(FILES README.md TYPE DOC)
  install(DIRECTORY docs examples proto TYPE DOC REGEX "/(__pycache__|\\.pytest_cache|csharp/(bin|obj))$" EXCLUDE)
endif()
