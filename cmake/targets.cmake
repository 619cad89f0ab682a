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
    # Where a processor can fuse a multiplication with an addition, the result would round
    # differently, and a recording from one machine would not verify on another.
    target_compile_options(${target} PRIVATE -ffp-contract=off)
  endif()
  if(WIN32)
    # Windows 10 or later. The last makes the texts of the system's errors UTF-8.
    target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00
                               BOOST_SYSTEM_USE_UTF8)
  endif()
  if(MSVC)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    target_compile_options(${target} PRIVATE /bigobj /utf-8 /permissive- /Zc:__cplusplus
                           $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor>)
  elseif(MINGW)
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_UNITY_BUILD)
    # A unity build includes source files, which g++ then takes for headers.
    target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # g++ 12 reports these inside std::string, std::vector, std::optional and small_vector for correct
    # code.
    target_compile_options(${target} PRIVATE -Wno-restrict -Wno-maybe-uninitialized
                           -Wno-stringop-overread)
  endif()
endfunction()

# Lets `target` include the private headers of the named modules. Only tests may.
function(tickwire_open_modules target)
  foreach(module ${ARGN})
    get_target_property(folder tickwire_${module} SOURCE_DIR)
    target_include_directories(${target} PRIVATE ${folder}/src)
    target_link_libraries(${target} PRIVATE tickwire_internal::${module})
  endforeach()
endfunction()

# Defines tickwire::<name> from the current folder, which has up to three parts:
#
#   include/tickwire/   the public headers, which are installed
#   internal/<name>/    the headers for other modules, which get them by linking
#                       tickwire_internal::<name>
#   src/                the rest, which no other module can include
#
# A module sees only the modules that it names, which keeps includes pointing one way. EXCLUDE is for
# files of src/ that this build leaves out.
function(tickwire_library name)
  cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE;INTERNAL;EXCLUDE" ${ARGN})
  set(target tickwire_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} src/*.cpp)
  list(REMOVE_ITEM sources "" ${ARG_EXCLUDE})
  add_library(${target} STATIC ${sources})
  add_library(tickwire::${name} ALIAS ${target})
  tickwire_defaults(${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
                        VISIBILITY_INLINES_HIDDEN ON)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  endif()
  if(TICKWIRE_FUZZING)
    target_compile_options(${target} PRIVATE -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer-no-link
      -fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls
      -fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/tests/fuzz/ignored.txt)
    # Under sanitizers, optimizing these takes less time than it saves in the tests and the fuzzer.
    if(name MATCHES "^(ecs|schema|replication)$")
      target_compile_options(${target} PRIVATE -O1 "SHELL:-mllvm -fast-isel" -fno-omit-frame-pointer)
    endif()
  endif()
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
    target_include_directories(${target} PUBLIC
      $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    install(DIRECTORY include/ TYPE INCLUDE)
  endif()
  target_include_directories(${target} PRIVATE internal src)
  target_link_libraries(${target} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  install(TARGETS ${target} EXPORT tickwire)

  add_library(${target}_internal INTERFACE)
  add_library(tickwire_internal::${name} ALIAS ${target}_internal)
  target_include_directories(${target}_internal INTERFACE internal)
  target_link_libraries(${target}_internal INTERFACE ${target})
  foreach(module ${ARG_INTERNAL})
    target_link_libraries(${target} PRIVATE tickwire_${module}
                          $<BUILD_INTERFACE:tickwire_${module}_internal>)
    target_link_libraries(${target}_internal INTERFACE tickwire_${module}_internal)
  endforeach()
endfunction()

# Of source files and the one that stands in for them, adds to `list` what `option` leaves out.
function(tickwire_leave_out list option source stand_in)
  if(${option})
    set(${list} ${${list}} ${stand_in} PARENT_SCOPE)
  else()
    set(${list} ${${list}} ${source} PARENT_SCOPE)
  endif()
endfunction()

# For a module's one source file that compiles Beast.
function(tickwire_beast_source source)
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Its time goes to system calls, and Beast is slow to optimize.
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()
