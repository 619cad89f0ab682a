# examples/pond is built outside the checkout, in both of the ways that a user would, and so is
# the game of the tutorial.

# A library that was built with sanitizers links only with them.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(REGEX MATCH "-fsanitize=[a-z,]+" sanitizer_flags
       "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")

set(user_settings -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
    -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
    "-DCMAKE_CXX_FLAGS=${sanitizer_flags} -Wall $<$<BOOL:${TICKWIRE_WERROR}>:-Werror>")

foreach(way installed fetched)
  add_test(NAME Package.PondBuildsAndRuns.${way}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build_pond ${way} ${PROJECT_SOURCE_DIR}
                   ${PROJECT_BINARY_DIR} ${user_settings})
  set_tests_properties(Package.PondBuildsAndRuns.${way} PROPERTIES LABELS package TIMEOUT 900)
endforeach()
set_tests_properties(Package.PondBuildsAndRuns.fetched PROPERTIES PROCESSORS 2)

add_test(NAME Package.TheTutorialCanBeFollowed
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/follow_tutorial ${PROJECT_BINARY_DIR} ${user_settings})
set_tests_properties(Package.TheTutorialCanBeFollowed PROPERTIES LABELS package TIMEOUT 900)

# They find the dependencies where this build did.
list(JOIN CMAKE_PREFIX_PATH ":" prefixes)
get_directory_property(package_tests TESTS)
set_tests_properties(${package_tests} PROPERTIES
  ENVIRONMENT_MODIFICATION "CMAKE_PREFIX_PATH=path_list_append:${prefixes}")
