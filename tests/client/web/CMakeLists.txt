if(NOT (TICKWIRE_HTTP AND TICKWIRE_VIEWER AND TICKWIRE_NODE AND TICKWIRE_NPM))
  return()
endif()

foreach(game stash convoy kart)
  add_executable(${game}-server ${game}_server.cpp)
  tickwire_test_code(${game}-server)
  target_link_libraries(${game}-server PRIVATE test_support)
endforeach()

file(GLOB suites CONFIGURE_DEPENDS *.ts)
if(NOT TICKWIRE_QUIC)
  list(FILTER suites EXCLUDE REGEX "/lost_packets_are_repaired\\.ts$")
endif()
foreach(suite ${suites})
  get_filename_component(name ${suite} NAME_WE)
  add_test(NAME Web.${name}
           COMMAND ${TICKWIRE_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/run.mjs ${PROJECT_BINARY_DIR} ${name})
  # They are the longest, so they start first.
  set_tests_properties(Web.${name} PROPERTIES COST 60 LABELS web TIMEOUT 300)
endforeach()
