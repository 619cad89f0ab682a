# Each language's package is installed outside the checkout, and then plays against real servers.

add_executable(awkward-server awkward_server.cpp)
tickwire_test_code(awkward-server)
target_link_libraries(awkward-server PRIVATE tickwire::server)

set(transports tcp)
foreach(needs IN ITEMS "tls|TLS" "ws|HTTP" "wss|HTTP|TLS" "udp|QUIC" "quic|QUIC|TLS")
  string(REPLACE "|" ";" needs ${needs})
  list(POP_FRONT needs scheme)
  set(is_built ON)
  foreach(option ${needs})
    if(NOT TICKWIRE_${option})
      set(is_built OFF)
    endif()
  endforeach()
  if(is_built)
    string(APPEND transports ",${scheme}")
  endif()
endforeach()

# The rest of the arguments are those of `run`, and then of pytest.
function(tickwire_binding_test name)
  cmake_parse_arguments(ARG "RELEASE_CHECK" "" "" ${ARGN})
  set(labels bindings package)
  if(ARG_RELEASE_CHECK)
    set(only CONFIGURATIONS release-check)
    list(APPEND labels release-check)
  endif()
  add_test(NAME Bindings.${name} ${only}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${TICKWIRE_PYTHON} ${PROJECT_BINARY_DIR}
                   ${ARG_UNPARSED_ARGUMENTS})
  set_tests_properties(Bindings.${name} PROPERTIES LABELS "${labels}" COST 60 TIMEOUT 900
                       ENVIRONMENT TRANSPORTS=${transports} SKIP_RETURN_CODE 77)
endfunction()

tickwire_binding_test(C c)
tickwire_binding_test(Python python)
tickwire_binding_test(Python.BuiltByPip python-from-source RELEASE_CHECK)
tickwire_binding_test(CSharp.Dotnet dotnet)
tickwire_binding_test(CSharp.Mono mono RELEASE_CHECK)
