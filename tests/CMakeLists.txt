# common, server and client mirror the folders of the source, and each is one program. The other
# folders are about the whole project.
find_package(GTest REQUIRED)

set(TICKWIRE_TEST_FOLDERS ".*" CACHE STRING "The folders of tests to build, as a regular expression")

# Debian's python3-protobuf serves the system's Python, whatever comes first in PATH.
find_program(TICKWIRE_PYTHON python3 HINTS /usr/bin REQUIRED)
# Python refuses generated code that is newer than its runtime, so it gets the protoc beside it.
get_filename_component(python_folder ${TICKWIRE_PYTHON} DIRECTORY)
find_program(TICKWIRE_PYTHON_PROTOC protoc PATHS ${python_folder} NO_DEFAULT_PATH)
find_program(TICKWIRE_PYTHON_PROTOC protoc REQUIRED)

include(test_code.cmake)

# Sets `variable` to the path of something that runs the program `target` on this machine.
function(tickwire_runnable variable target)
  set(path $<TARGET_FILE:${target}>)
  if(CMAKE_CROSSCOMPILING_EMULATOR)
    list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
    set(script ${PROJECT_BINARY_DIR}/emulated/${target})
    file(GENERATE OUTPUT ${script} CONTENT "#!/bin/sh\nexec '${emulator}' '${path}' \"$@\"\n"
         FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    set(path ${script})
  endif()
  set(${variable} ${path} PARENT_SCOPE)
endfunction()

# Gives CTest the tests of a GoogleTest program.
function(tickwire_add_tests_of target)
  tickwire_runnable(program ${target})
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.cmake)
  file(GENERATE OUTPUT ${script} CONTENT "include(\"${PROJECT_SOURCE_DIR}/tests/discover.cmake\")
tickwire_discover_tests(\"${program}\")
")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${script})
endfunction()

# Defines <name>_tests from the .cpp files of FOLDERS. OPEN names the modules whose private headers
# they may include.
function(tickwire_tests name)
  cmake_parse_arguments(ARG "" "" "FOLDERS;EXCLUDE;LIBRARIES;OPEN" ${ARGN})
  list(TRANSFORM ARG_FOLDERS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${ARG_FOLDERS})
  list(FILTER sources INCLUDE REGEX "/tests/(${TICKWIRE_TEST_FOLDERS})/[^/]*$")
  foreach(pattern ${ARG_EXCLUDE})
    list(FILTER sources EXCLUDE REGEX "/${pattern}\\.cpp$")
  endforeach()
  if(NOT sources)
    return()
  endif()
  set(target ${name}_tests)
  add_executable(${target} ${sources})
  tickwire_test_code(${target})
  target_link_libraries(${target} PRIVATE test_support GTest::gmock_main ${ARG_LIBRARIES})
  tickwire_open_modules(${target} ${ARG_OPEN})
  if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(${target} PRIVATE <gmock/gmock.h> <nlohmann/json.hpp>
                              <tickwire/harness.hpp> <tickwire/v1/session.pb.h>)
  endif()
  add_dependencies(${target} tickwire-server tickwire-client pond-server pond-client arena-client)
  tickwire_add_tests_of(${target})
endfunction()

# The test compiles `source` against the public headers of `module`, with any further flags.
function(tickwire_compile_test test source module)
  add_test(NAME ${test} COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only ${ARGN}
    "-I$<JOIN:$<TARGET_PROPERTY:tickwire_${module},INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
    ${CMAKE_CURRENT_SOURCE_DIR}/${source} COMMAND_EXPAND_LISTS)
  set_tests_properties(${test} PROPERTIES LABELS compile)
endfunction()

# The rest are pairs of a macro and a text. With that macro, `source` must give exactly one compile
# error, which says that text.
function(tickwire_mistakes suite source module)
  while(ARGN)
    list(POP_FRONT ARGN name expected)
    tickwire_compile_test(${suite}.${name} ${source} ${module} -D${name})
    set_tests_properties(${suite}.${name} PROPERTIES
      PASS_REGULAR_EXPRESSION "tickwire: ${expected}" FAIL_REGULAR_EXPRESSION "error:.*error:")
  endwhile()
endfunction()

if(CMAKE_CXX_FLAGS_DEBUG MATCHES "-fsanitize")
  add_compile_definitions(TICKWIRE_SANITIZED)
endif()

foreach(folder support common server client limits released package fuzz)
  add_subdirectory(${folder})
endforeach()

tickwire_tests(project
  FOLDERS examples harness manual released
  LIBRARIES example_archery example_arena example_orbits example_pond example_swarm duel-rules)
if(TARGET project_tests)
  add_dependencies(project_tests duel-server duel-bots duel-test)
  tickwire_runnable(duel_bots duel-bots)
  target_compile_definitions(project_tests PRIVATE DUEL_BOTS="${duel_bots}")
  tickwire_add_tests_of(duel-test)
endif()
