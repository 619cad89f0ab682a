# Installs the C# and Python libraries, which are source code that calls the C library.

install(DIRECTORY client/dotnet DESTINATION ${CMAKE_INSTALL_DATADIR}/tickwire)

if(WIN32)
  return()
endif()
# Debian's Python looks here under /usr, whatever its version.
set(python_folder lib/python3/dist-packages)
install(DIRECTORY client/python/src/tickwire DESTINATION ${python_folder} COMPONENT python
        PATTERN __pycache__ EXCLUDE PATTERN "libtickwire.*" EXCLUDE)
# The package loads the library from its own folder. A relative link lets the installation move.
file(RELATIVE_PATH library ${CMAKE_INSTALL_PREFIX}/${python_folder}/tickwire
     ${CMAKE_INSTALL_FULL_LIBDIR}/libtickwire.so.1)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/python)
file(CREATE_LINK ${library} ${PROJECT_BINARY_DIR}/python/libtickwire.so SYMBOLIC)
install(DIRECTORY ${PROJECT_BINARY_DIR}/python/ DESTINATION ${python_folder}/tickwire
        COMPONENT python)
