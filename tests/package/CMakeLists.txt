# examples/pond is built outside the checkout, in both of the ways that a user would.

# A library that was built with sanitizers links only with them.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(REGEX MATCH "-fsanitize=[a-z,]+" sanitizer_flags
       "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}")

foreach(way installed fetched)
  add_test(NAME Package.PondBuildsAndRuns.${way}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build_pond ${way} ${PROJECT_SOURCE_DIR}
                   ${PROJECT_BINARY_DIR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                   -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
                   "-DCMAKE_CXX_FLAGS=${sanitizer_flags}")
  set_tests_properties(Package.PondBuildsAndRuns.${way} PROPERTIES LABELS package TIMEOUT 900)
endforeach()
set_tests_properties(Package.PondBuildsAndRuns.fetched PROPERTIES PROCESSORS 2)
