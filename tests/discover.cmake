# CTest reads this. It adds each test of a GoogleTest program, with the test's folder as its label.
function(tickwire_discover_tests program)
  set(listing "${program}.xml")
  execute_process(COMMAND "${program}" --gtest_list_tests "--gtest_output=xml:${listing}"
                  RESULT_VARIABLE status OUTPUT_QUIET)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${program} did not list its tests: ${status}. Build it first.")
  endif()

  file(READ "${listing}" xml)
  # A parameter can be printed with any character, and a CMake list cannot hold them all.
  string(REGEX REPLACE " (value|type)_param=\"[^\"]*\"" "" xml "${xml}")
  string(REGEX MATCHALL "<test(suite|case) [^>]*>" elements "${xml}")
  foreach(element IN LISTS elements)
    if(element MATCHES "^<testsuite name=\"([^\"]+)\"")
      set(suite "${CMAKE_MATCH_1}")
    elseif(element MATCHES "^<testcase name=\"([^\"]+)\" file=\".*(tests|examples)/([^\"]+)/[^/\"]+\"")
      set(test "${suite}.${CMAKE_MATCH_1}")
      add_test("${test}" "${program}" "--gtest_filter=${test}")
      set_tests_properties("${test}" PROPERTIES LABELS "${CMAKE_MATCH_3}" TIMEOUT 300
                           SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
    else()
      message(FATAL_ERROR "${listing} has a test that is not understood: ${element}")
    endif()
  endforeach()
endfunction()
