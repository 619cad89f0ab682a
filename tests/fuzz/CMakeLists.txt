# libFuzzer comes with clang. Only the fuzz preset links this, but the lint preset checks it too.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tickwire-fuzz EXCLUDE_FROM_ALL ${sources})
tickwire_defaults(tickwire-fuzz)
target_include_directories(tickwire-fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(tickwire-fuzz PRIVATE -fsanitize=fuzzer test_support forged_recording
                      tickwire_proto nlohmann_json::nlohmann_json)
tickwire_use_internals(tickwire-fuzz schema replication recording net token cli server client)

if(NOT TICKWIRE_FUZZING)
  return()
endif()

# Coverage of the targets' own code would only distract the fuzzer.
foreach(target tickwire-fuzz test_support forged_recording)
  target_compile_options(${target} PRIVATE -fno-sanitize=fuzzer-no-link,undefined)
endforeach()
foreach(target tickwire_cli tickwire_net tickwire_token test_support)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
