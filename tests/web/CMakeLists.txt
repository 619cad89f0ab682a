# These tests take the programs as they are, so sanitizers would only make them slow.
if(NOT (TICKWIRE_BUILD_PROGRAMS AND TICKWIRE_HTTP AND TICKWIRE_VIEWER)
   OR NOT (TICKWIRE_NODE AND TICKWIRE_NPM) OR CMAKE_CXX_FLAGS_DEBUG MATCHES "-fsanitize")
  return()
endif()

add_executable(medley-server medley.cpp)
tickwire_defaults(medley-server)
target_link_libraries(medley-server PRIVATE tickwire::server)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(medley-server PRIVATE -O0)
endif()

file(GLOB suites CONFIGURE_DEPENDS *.ts)
foreach(suite ${suites})
  get_filename_component(name ${suite} NAME_WE)
  add_test(NAME Web.${name}
           COMMAND ${TICKWIRE_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/run.mjs ${PROJECT_BINARY_DIR} ${name})
  set_tests_properties(Web.${name} PROPERTIES LABELS web TIMEOUT 300)
endforeach()
