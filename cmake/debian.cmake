# What CPack makes: `tickwire` with the programs, `libtickwire1` with the C library,
# `python3-tickwire`, and `libtickwire-dev` with all the rest.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Tickwire project")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

set(CPACK_DEBIAN_PROGRAMS_PACKAGE_NAME tickwire)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAMS_DESCRIPTION
    "The programs tickwire-server and tickwire-client, which host, follow and replay games.")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libtickwire1)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The client as a shared library, for C, C# and other languages.")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)

set(CPACK_DEBIAN_PYTHON_PACKAGE_NAME python3-tickwire)
set(CPACK_DEBIAN_PYTHON_PACKAGE_SECTION python)
set(CPACK_DEBIAN_PYTHON_PACKAGE_DEPENDS
    "python3 (>= 3.11), python3-numpy (>= 1:1.24), libtickwire1 (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_PYTHON_DESCRIPTION "The client for Python, which also reads recordings as arrays.")

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME libtickwire-dev)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION
    "The headers, static libraries, CMake package, C# library and manual, for writing a game.")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_RECOMMENDS "tickwire, cmake, g++, libgmock-dev")
# Static libraries work only with the Boost and the Protobuf that they were built with.
set(needed "libboost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev"
    "libprotobuf-dev (>= ${Protobuf_VERSION})" libspdlog-dev libssl-dev libzstd-dev libxxhash-dev
    prometheus-cpp-dev pkg-config "libtickwire1 (= ${PROJECT_VERSION})")
if(TICKWIRE_NATS)
  list(APPEND needed libnats-dev)
endif()
if(TICKWIRE_TBB)
  list(APPEND needed libtbb-dev)
endif()
if(TICKWIRE_QUIC)
  list(APPEND needed libngtcp2-dev libngtcp2-crypto-gnutls-dev libgnutls28-dev libnghttp3-dev
       libisal-dev)
endif()
list(JOIN needed ", " CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS)

include(CPack)
