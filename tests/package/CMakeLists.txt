# Projects outside the checkout use Tickwire in each of the ways that a user would.

# A library that was built with sanitizers links only with them.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(REGEX MATCH "-fsanitize=[a-z,]+" sanitizer_flags
       "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")

set(user_settings -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
    -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
    "-DCMAKE_CXX_FLAGS=${sanitizer_flags} -Wall $<$<BOOL:${TICKWIRE_WERROR}>:-Werror>")

# Each takes the source folder, the build folder and arguments for CMake.
function(tickwire_package_test name script)
  cmake_parse_arguments(ARG "RELEASE_CHECK" "" "" ${ARGN})
  set(labels package)
  # These compile the libraries again, so only scripts/check-release runs them.
  if(ARG_RELEASE_CHECK)
    set(only CONFIGURATIONS release-check)
    list(APPEND labels release-check)
  endif()
  add_test(NAME Package.${name} ${only}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARG_UNPARSED_ARGUMENTS}
                   ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${user_settings})
  set_tests_properties(Package.${name} PROPERTIES LABELS "${labels}" TIMEOUT 900)
endfunction()

tickwire_package_test(PondBuildsAndRuns.installed build_pond installed)
tickwire_package_test(PondBuildsAndRuns.fetched build_pond fetched RELEASE_CHECK)
tickwire_package_test(DuelBuildsAndRuns build_duel)
tickwire_package_test(TheTutorialCanBeFollowed follow_tutorial)
tickwire_package_test(ComponentsNeedOnlyTheirOwn.installed use_components installed)
tickwire_package_test(ComponentsNeedOnlyTheirOwn.client_only use_components client_only RELEASE_CHECK)

# They find the dependencies where this build did.
list(JOIN CMAKE_PREFIX_PATH ":" prefixes)
get_directory_property(package_tests TESTS)
set_tests_properties(${package_tests} PROPERTIES
  ENVIRONMENT_MODIFICATION "CMAKE_PREFIX_PATH=path_list_append:${prefixes}")
