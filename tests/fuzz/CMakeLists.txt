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

# The rest of these modules takes longer to compile than all that the targets reach. If a symbol is
# undefined, add the start of its file's name.
function(tickwire_compile_only module)
  list(JOIN ARGN "|" stems)
  get_target_property(files tickwire_${module} SOURCES)
  list(FILTER files INCLUDE REGEX "/(absent|${stems})[a-z_.]*cpp$")
  set_target_properties(tickwire_${module} PROPERTIES SOURCES "${files}")
endfunction()
tickwire_compile_only(cli logging printable)
tickwire_compile_only(client client mirror replay server_ tcp_link typed_mirror)
tickwire_compile_only(server client_log command_ game gate hello_schema nats_url player publisher places
                      relay_format room_admission room_feed room_names room_publisher room_recorder room_saver
                      room\\. seat secrets session\\. settings)
