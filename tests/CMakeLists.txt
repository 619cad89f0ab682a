if(TICKWIRE_FUZZING)
  add_subdirectory(support)
  add_subdirectory(fuzz)
  return()
endif()

find_package(GTest REQUIRED)
include(GoogleTest)

# Defines <name>_tests from every .cpp file of the current folder.
function(tickwire_tests name)
  cmake_parse_arguments(ARG "" "" "LIBRARIES;INTERNALS" ${ARGN})
  set(target ${name}_tests)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${target} ${sources})
  tickwire_defaults(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 16)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${target} PRIVATE TICKWIRE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Optimizing test bodies takes far longer than running them.
    target_compile_options(${target} PRIVATE -O0)
  endif()
  target_link_libraries(${target} PRIVATE GTest::gmock_main ${ARG_LIBRARIES})
  tickwire_use_internals(${target} ${ARG_INTERNALS})
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
endfunction()

# With the macro `name`, `source` must give exactly one compile error, which says `expected`. If that
# is empty, it must compile.
function(tickwire_mistake suite name source module expected)
  add_test(NAME ${suite}.${name} COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -D${name}
    "-I$<JOIN:$<TARGET_PROPERTY:tickwire_${module},INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
    ${CMAKE_CURRENT_SOURCE_DIR}/mistakes/${source} COMMAND_EXPAND_LISTS)
  set_tests_properties(${suite}.${name} PROPERTIES LABELS compile)
  if(expected)
    set_tests_properties(${suite}.${name} PROPERTIES
      PASS_REGULAR_EXPRESSION "tickwire: ${expected}" FAIL_REGULAR_EXPRESSION "error:.*error:")
  endif()
endfunction()

# Debian's python3-protobuf serves the system's Python, whatever comes first in PATH.
find_program(TICKWIRE_PYTHON python3 HINTS /usr/bin REQUIRED)
# Python refuses generated code that is newer than its runtime, so it gets the protoc beside it.
get_filename_component(python_folder ${TICKWIRE_PYTHON} DIRECTORY)
find_program(TICKWIRE_PYTHON_PROTOC protoc PATHS ${python_folder} NO_DEFAULT_PATH)
find_program(TICKWIRE_PYTHON_PROTOC protoc REQUIRED)

file(GLOB subjects CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER subjects EXCLUDE REGEX "/bench/CMakeLists.txt$")
set(TICKWIRE_TEST_SUBJECTS ".*" CACHE STRING "The folders of tests to build, as a regular expression")
list(FILTER subjects INCLUDE REGEX "/(support|${TICKWIRE_TEST_SUBJECTS})/CMakeLists.txt$")
foreach(subject ${subjects})
  get_filename_component(folder ${subject} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
