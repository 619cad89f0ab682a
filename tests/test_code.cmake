# Settings for all code that only tests use.
function(tickwire_test_code target)
  tickwire_defaults(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    # Optimizing test bodies takes far longer than running them.
    target_compile_options(${target} PRIVATE -O0)
  endif()
endfunction()
