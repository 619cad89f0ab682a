add_library(test_support STATIC blocking_socket.cpp process.cpp scratch_folder.cpp)
tickwire_defaults(test_support)

add_library(registry_cases STATIC registry_cases.cpp)
tickwire_defaults(registry_cases)
target_link_libraries(registry_cases PUBLIC tickwire::ecs PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(registry_cases PRIVATE
  TICKWIRE_DATA_DIR="${PROJECT_SOURCE_DIR}/tests/data")
target_compile_options(registry_cases PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)

add_library(metered_room STATIC metered_room.cpp)
tickwire_defaults(metered_room)
target_include_directories(metered_room PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(metered_room PUBLIC tickwire::server tickwire::client
                      PRIVATE tickwire_proto spdlog::spdlog)
tickwire_use_internals(metered_room schema replication cli server client)

add_library(forged_recording STATIC forged_recording.cpp)
tickwire_defaults(forged_recording)
target_link_libraries(forged_recording PRIVATE tickwire_proto PkgConfig::tickwire_zstd)
tickwire_use_internals(forged_recording recording)
