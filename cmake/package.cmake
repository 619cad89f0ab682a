# Installs what find_package(tickwire) reads.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tickwire)
set(proto_folder ${CMAKE_INSTALL_DATADIR}/tickwire/proto)

configure_package_config_file(cmake/tickwire-config.cmake.in tickwire-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS proto_folder)
# Before 1.0, a new minor version may break the API.
write_basic_package_version_file(tickwire-config-version.cmake COMPATIBILITY SameMinorVersion)

install(EXPORT tickwire NAMESPACE tickwire:: FILE tickwire-targets.cmake
        DESTINATION ${package_folder})
install(FILES cmake/dependencies.cmake cmake/page.cmake cmake/embed_page.cmake
              ${PROJECT_BINARY_DIR}/tickwire-config.cmake
              ${PROJECT_BINARY_DIR}/tickwire-config-version.cmake
        DESTINATION ${package_folder})
