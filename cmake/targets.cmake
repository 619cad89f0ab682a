# Settings for everything that is compiled from this tree.
function(tickwire_defaults target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    INSTALL_RPATH_USE_LINK_PATH ON
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
                           -Wno-missing-field-initializers $<$<BOOL:${TICKWIRE_WERROR}>:-Werror>)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_UNITY_BUILD)
    # A unity build includes source files, which g++ then takes for headers.
    target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # g++ 12 reports these inside std::string, std::vector and std::optional for correct code.
    target_compile_options(${target} PRIVATE -Wno-restrict -Wno-maybe-uninitialized)
  endif()
endfunction()

# Gives `target` the private headers (src/) of the named modules.
function(tickwire_use_internals target)
  foreach(module ${ARGN})
    get_target_property(folder tickwire_${module} SOURCE_DIR)
    target_include_directories(${target} PRIVATE ${folder}/src)
    target_link_libraries(${target} PRIVATE tickwire_${module})
  endforeach()
endfunction()

# Defines tickwire::<name> from the current folder: include/ is public and src/ is private.
# A module sees only the modules that it names, which keeps includes pointing one way.
function(tickwire_library name)
  cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE;INTERNALS" ${ARGN})
  set(target tickwire_${name})
  file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
  add_library(${target} STATIC ${sources})
  add_library(tickwire::${name} ALIAS ${target})
  tickwire_defaults(${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
                        VISIBILITY_INLINES_HIDDEN ON)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  endif()
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
    target_include_directories(${target} PUBLIC
      $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    install(DIRECTORY include/ TYPE INCLUDE)
  endif()
  target_link_libraries(${target} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  tickwire_use_internals(${target} ${ARG_INTERNALS})
  install(TARGETS ${target} EXPORT tickwire)
endfunction()

# Adds a module's one source file that compiles Beast, or the one that stands in for it.
function(tickwire_http_source target source)
  if(NOT TICKWIRE_HTTP)
    target_sources(${target} PRIVATE src/http/absent.cpp)
    return()
  endif()
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Its time goes to system calls, and Beast is slow to optimize.
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()
