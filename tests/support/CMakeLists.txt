# The benchmarks use these two as well, so they are optimized.
add_library(metered_room STATIC metered_room.cpp)
tickwire_defaults(metered_room)
target_include_directories(metered_room PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(metered_room PUBLIC tickwire::server tickwire::client
                      PRIVATE tickwire_internal::server tickwire_internal::client)

add_library(byte_figures STATIC ../bench/byte_figures.cpp)
tickwire_defaults(byte_figures)
target_link_libraries(byte_figures PUBLIC metered_room PRIVATE example_arena example_swarm)

file(GLOB sources CONFIGURE_DEPENDS *.cpp ../games/*.cpp)
list(FILTER sources EXCLUDE REGEX "/metered_room\\.cpp$")
add_library(test_support STATIC ${sources})
tickwire_test_code(test_support)
tickwire_open_modules(test_support recording)
target_link_libraries(test_support PUBLIC tickwire_internal::harness GTest::gmock
                      PkgConfig::tickwire_zstd)
foreach(program tickwire-client tickwire-server pond-server pond-client arena-client)
  tickwire_runnable(path ${program})
  string(TOUPPER ${program} macro)
  string(REPLACE - _ macro ${macro})
  target_compile_definitions(test_support PUBLIC ${macro}="${path}")
endforeach()
target_compile_definitions(test_support PUBLIC
  TICKWIRE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  TICKWIRE_DATA_DIR="${PROJECT_SOURCE_DIR}/tests/data"
  TICKWIRE_PROTOC="$<TARGET_FILE:protobuf::protoc>"
  TICKWIRE_PYTHON="${TICKWIRE_PYTHON}"
  TICKWIRE_PYTHON_PROTOC="${TICKWIRE_PYTHON_PROTOC}")
